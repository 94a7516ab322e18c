import { statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hookPath, installShim, realRoot, recordFiles } from '../results/hooks.ts';
import type { Dialect } from '../results/junit.ts';
import { readJunitFile } from '../results/junit-files.ts';
import { countLines } from '../results/lines.ts';
import { readEach } from '../results/merge.ts';
import { findProgram } from '../results/programs.ts';
import type { Runner, Stage } from '../results/runner.ts';
import type { TestResult } from '../results/test-run.ts';
import { fetchedSources } from './build-folders.ts';
import { casesIn } from './cases.ts';

/** CTest fails for these, though its report calls them skipped. */
const COULD_NOT_START = /^(Unable to find executable|Required Files Missing|Fixture dependency failed|Failed to )/;
const KEPT_OUTPUT = 1800;

/** A test is a command, so only what it printed can tell where it failed. */
function placeIn(output: string, root: string): { file?: string; line?: number } {
  const places = output.split(`${root}/`).slice(1);
  const [, file, line] = places.map((text) => /^([^\s:(]+)[:(](\d+)/.exec(text)).find(Boolean) ?? [];
  return file ? { file: `${root}/${file}`, line: Number(line) } : {};
}

function dialectFor(stage: Stage): Dialect {
  const group = stage.folder || '.';
  const root = realRoot(stage);
  return (test, { message = '', output }) => {
    const hasFailed = test.status === 'failed' || COULD_NOT_START.test(message);
    const said = `${message}\n${output.slice(-KEPT_OUTPUT)}`;
    const program: TestResult = hasFailed
      ? { ...test, group, status: 'failed', message: said, ...placeIn(output, root) }
      : { ...test, group };
    const { cases, isWhole } = casesIn(output);
    const hasFailedCase = cases.some(({ status }) => status === 'failed');
    // The project may tell CTest to expect the failure.
    if (cases.length === 0 || (hasFailedCase && !hasFailed)) return [program];
    const inner = cases.map(({ name, status, output: own }) => ({
      group,
      title: [...test.title, name],
      status,
      message: own,
      ...placeIn(own, root),
    }));
    // A crash or a leak belongs to no case.
    return hasFailed && !(hasFailedCase && isWhole) ? [...inner, program] : inner;
  };
}

/** Without a network, FetchContent is given the sources that the person's own build downloaded. */
function offerFetchedSources(stage: Stage): void {
  const settings = fetchedSources(stage.copy, stage.folder).map((path) => {
    const name = basename(path, '-src').toUpperCase();
    return `set(FETCHCONTENT_SOURCE_DIR_${name} [==[${join(stage.root, path)}]==] CACHE PATH "")\n`;
  });
  if (settings.length === 0) return;
  writeFileSync(hookPath(stage, 'fetched.cmake'), settings.join(''));
  installShim(stage, 'cmake');
}

export const runner: Runner = {
  prepare(stage) {
    if (!findProgram('ctest', stage.env)) return;
    installShim(stage, 'ctest');
    if (stage.offline && !stage.fresh) offerFetchedSources(stage);
  },

  async read(stage, { outputFile }) {
    const reports = recordFiles(stage, 'ctest');
    const results = await readEach(reports, (path) => readJunitFile(stage, path, true, dialectFor(stage)));
    if (!results) return undefined;
    const unwritten = reports.filter((path) => statSync(path).size === 0).length;
    const foundNothing = unwritten > 0 && (await countLines(outputFile, /^No tests were found/)) >= unwritten;
    const endedEarly =
      results.endedEarly && !foundNothing ? 'CTest stopped before it had run all of its tests.' : undefined;
    return { ...results, runners: ['ctest'], endedEarly };
  },
};
