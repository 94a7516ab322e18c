// The first setup file of each test file, in a worker of its own.
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readHookFile } from '../../results/injected/shared/hook-files.ts';
import { ReachRecorder } from '../../results/injected/shared/reach-recorder.ts';

interface Globals {
  __vitest_index__?: { afterAll(hook: () => void): void };
  __vitest_worker__?: { filepath?: string };
}

const hooks: string = dirname(dirname(fileURLToPath(import.meta.url)));
const { __vitest_index__: vitest, __vitest_worker__: worker } = globalThis as Globals;
const file: string | undefined = worker?.filepath;
if (vitest && file) {
  const detail = readHookFile(hooks, 'vitest-coverage') === undefined ? 'functions' : 'files';
  const recorder = ReachRecorder.start(hooks, detail)?.watchOutside();
  vitest.afterAll(() => recorder?.write(file));
}
