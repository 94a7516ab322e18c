import { once } from 'node:events';
import type { FileVersion } from '../../core/change.ts';
import { citeOutput } from '../../core/citation.ts';
import { ReadbackError } from '../../core/errors.ts';
import { fileMatcher } from '../../core/globs.ts';
import { singleQuoted } from '../../core/shell-quote.ts';
import { count, inCode } from '../../core/words.ts';
import { spawnGit } from '../../platform/git/git.ts';
import { parseSchema, type Schema } from '../../services/outputs/schema.ts';
import type { Output } from '../../services/settings/job.ts';
import { type Evidence, mergeOutcomes, type Outcome, STATIC_ONLY } from '../check.ts';
import { missingTool, obstacleIn } from '../no-answer.ts';
import { judgeContent } from './content.ts';
import { type Fault, outputFinding } from './faults.ts';

/** The base's, so that the change cannot loosen it. */
async function schemaOf({ reader }: Evidence, { schema }: Output): Promise<Schema | undefined> {
  if (schema === undefined) return undefined;
  const text = await reader.before.read(schema.replace(/^\.\//, ''));
  if (text === undefined) throw new ReadbackError(`The schema ${schema} is not on the base. Commit it there first.`);
  return parseSchema(text, schema);
}

async function ownCheck(evidence: Evidence, check: string, { path, id }: FileVersion): Promise<Partial<Outcome>> {
  const { sandbox, change } = evidence;
  if (!sandbox) return { leftOut: [{ item: `the check of ${path}`, reason: STATIC_ONLY.skipped }] };
  const command = `export READBACK_OUTPUT=${singleQuoted(path)}\n${check}`;
  const run = {
    ...(await sandbox.run({ tree: change.tree, command, folder: '', label: `Checking ${path}` })),
    command: check,
  };
  const noAnswer = obstacleIn(run) ?? missingTool(run);
  if (noAnswer) return { unknown: [noAnswer] };
  if (run.exitCode === 0) return {};
  const message = `${path} fails its check ${inCode(check)}.`;
  const fault: Fault = { rule: 'outputs/check-failed', message, evidence: [citeOutput(check, run.output, 'end')] };
  return { findings: [outputFinding(path, fault, id)] };
}

async function judgeFile(evidence: Evidence, output: Output, file: FileVersion): Promise<Partial<Outcome>[]> {
  const { path, id, kind } = file;
  if (kind !== 'file')
    return [
      {
        findings: [outputFinding(path, { rule: 'outputs/missing', message: `${path} is a ${kind}, not a file.` }, id)],
      },
    ];
  const schema = await schemaOf(evidence, output);
  const git = spawnGit(evidence.reader.repository.root, ['cat-file', 'blob', id]);
  git.stderr.resume();
  const [{ faults, rows, unknown }, [status]] = await Promise.all([
    judgeContent(output, path, git.stdout, schema),
    once(git, 'close'),
  ]);
  if (rows !== undefined && status !== 0) throw new ReadbackError(`git cannot read ${path}. Run \`git fsck\`.`);
  return [
    {
      examined: 1,
      findings: faults.map((fault) => outputFinding(path, fault, id)),
      unknown: unknown && [unknown],
      details: rows ? [`${path}: ${count(rows, 'row')}`] : [],
    },
    output.check && faults.length === 0 ? await ownCheck(evidence, output.check, file) : {},
  ];
}

/** Here "written by this run" means that the change adds the file, or gives it other content. */
export async function judgeInChange(evidence: Evidence, outputs: readonly Output[]): Promise<Outcome> {
  const { change, reader } = evidence;
  const parts: Partial<Outcome>[] = [];
  for (const output of outputs) {
    const { path } = output;
    const matches = path.includes('*') ? fileMatcher(path) : (other: string): boolean => other === path;
    const written = change.files.flatMap(({ before, after }) =>
      after && after.id !== before?.id && matches(after.path) ? after : [],
    );
    for (const file of written) parts.push(...(await judgeFile(evidence, output, file)));
    if (written.length > 0) continue;
    const isThere = path.includes('*') ? (await reader.after.paths()).some(matches) : await reader.after.find(path);
    const fault: Fault = isThere
      ? { rule: 'outputs/stale', message: `${path} was not written by this change: its content is as on the base.` }
      : {
          rule: 'outputs/missing',
          message: `${path} is not in the change.`,
          next: 'Write it, to a path that git does not ignore.',
        };
    parts.push({ examined: 1, findings: [outputFinding(path, fault, change.contentTree)] });
  }
  return mergeOutcomes(count(outputs.length, 'output'), parts);
}
