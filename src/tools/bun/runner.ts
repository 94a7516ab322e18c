import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { installShim, realRoot, recordFiles } from '../results/hooks.ts';
import { linesOf } from '../results/lines.ts';
import { mergeResults, readEach } from '../results/merge.ts';
import type { Runner, Stage } from '../results/runner.ts';
import type { TestResults } from '../results/test-run.ts';
import { BunOutput } from './output.ts';

async function readRuns(stage: Stage, path: string): Promise<TestResults | undefined> {
  const runs: BunOutput[] = [];
  let folder = join(realRoot(stage), stage.folder);
  for await (const line of linesOf(path)) {
    if (runs.length === 0 && line.startsWith('readback-folder ')) folder = line.slice('readback-folder '.length);
    else if (line.includes('bun test ') && /^bun test v\d/.test(stripVTControlCharacters(line)))
      runs.push(new BunOutput(folder));
    else runs.at(-1)?.read(line);
  }
  return mergeResults(runs.map((run) => run.results()));
}

export const runner: Runner = {
  prepare(stage) {
    installShim(stage, 'bun');
    // Where it takes its caller for an agent, Bun names only the tests that fail.
    if (stage.env.AGENT === '1' || stage.env.CLAUDECODE || stage.env.REPL_ID) stage.env.AGENT = '0';
  },

  read(stage, finished) {
    const records = recordFiles(stage, 'bun');
    // A Bun in node_modules comes before the shim on the PATH.
    return readEach(records.length > 0 ? records : [finished.outputFile], (path) => readRuns(stage, path));
  },
};
