import manifest from '../../package.json' with { type: 'json' };
import { checks } from '../checks/index.ts';
import { type Finding, findingId } from '../core/finding.ts';
import type { Report } from '../core/verdict.ts';
import { withObjects } from '../platform/git/objects.ts';
import { GitTree } from '../platform/git/tree.ts';
import { withProject } from '../services/project.ts';
import { SETTINGS_FILE } from '../services/settings/settings.ts';
import { formatJson } from './json.ts';
import { outline } from './outline.ts';
import { lineHash } from './sarif-fingerprints.ts';
import { plain } from './text/terminal.ts';

const LEVELS = { block: 'error', warn: 'warning', note: 'note' };
/** GitHub refuses a run with more. */
const MOST_RESULTS = 25_000;

/** In a SARIF message, brackets make a link and braces a placeholder. */
const literal = (text: string): string =>
  plain(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');

function ruleOf(id: string): object {
  const [check] = id.split('/');
  const declared = checks.find((each) => each.id === check)?.rules.byId[id];
  const summary = declared?.summary ?? `The ${check} check reached no answer.`;
  const help = 'Run `readback verify` on the branch to see the evidence. docs/rules.md in Readback lists the rules.';
  return {
    id,
    shortDescription: { text: summary.replace(/\. .*/, '.') },
    fullDescription: { text: summary },
    help: { text: [declared?.remedy, help].filter(Boolean).join(' ') },
    properties: { tags: [check] },
  };
}

/** Code scanning shows no result without a place, so one about the whole change stands at the settings file. */
function locationOf({ file, line }: Finding): object {
  const uri = (file ?? SETTINGS_FILE).toWellFormed().split('/').map(encodeURIComponent).join('/');
  const startLine = (file && line) || 1;
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
      region: { startLine, startColumn: 1, endLine: startLine, endColumn: 2 },
    },
  };
}

/** Undefined for a place that the tree does not have, of which GitHub has no hash of its own either. */
function hashesOf(
  findings: readonly Finding[],
  tree: string,
  cwd: string | undefined,
): Promise<(string | undefined)[]> {
  return withProject({ cwd }, ({ repository }) =>
    withObjects(repository, async (objects) => {
      const files = new GitTree(objects, tree);
      const hashes: (string | undefined)[] = [];
      for (const { file, line } of findings) {
        const version = await files.find(file ?? SETTINGS_FILE);
        const text = version?.kind === 'file' ? (await objects.read(version.id))?.bytes?.toString() : undefined;
        hashes.push(text === undefined ? undefined : lineHash(text, (file && line) || 1));
      }
      return hashes;
    }),
  );
}

/** It holds no evidence, since such files are made to be uploaded. */
export async function formatSarif(report: Report, cwd: string | undefined): Promise<string> {
  const { findings, alreadyFailing, unknown } = outline(report);
  // Left out of the results, a check with no answer would look like one that found nothing.
  const unanswered = unknown.map(({ check, reason, next }): Finding => {
    const rule = `${check}/unknown`;
    return { id: findingId(rule, undefined, reason), rule, severity: 'block', message: reason, next, evidence: [] };
  });
  const all = [...unanswered, ...findings, ...alreadyFailing];
  const shown = all.slice(0, MOST_RESULTS);
  const hashes = await hashesOf(shown, report.tree, cwd);
  const rules = [...new Set(shown.map(({ rule }) => rule))];
  const { verdict, base, tree } = report;
  const run = {
    tool: { driver: { name: 'Readback', semanticVersion: manifest.version, rules: rules.map(ruleOf) } },
    invocations: [{ executionSuccessful: unknown.length === 0 }],
    results: shown.map((finding, index) => ({
      ruleId: finding.rule,
      ruleIndex: rules.indexOf(finding.rule),
      level: LEVELS[finding.severity],
      message: { text: literal([finding.message, finding.next].filter(Boolean).join(' ')) },
      locations: [locationOf(finding)],
      partialFingerprints: { primaryLocationLineHash: hashes[index] ?? `${finding.id}:1`, 'readback/v1': finding.id },
    })),
    properties: { verdict, base, tree, resultsLeftOut: all.length - shown.length },
  };
  return formatJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] });
}
