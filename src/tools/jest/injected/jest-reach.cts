// Loaded into Jest's main process and its workers. It wraps the function that runs one test file.
import Module = require('node:module');
import reach = require('../../results/injected/shared/reach-recorder.ts');

type RunFile = (...args: unknown[]) => unknown;
type Load = (request: string, ...rest: unknown[]) => unknown;

const TEST_RUNNER = /\/jest-(circus\/(build\/)?runner|jasmine2\/build\/index)\.js$/;
let recorder: reach.ReachRecorder | undefined;

function recording(runFile: RunFile): RunFile {
  // From here on, no worker is started, and tests should see the arguments that they always do.
  process.execArgv = process.execArgv.filter((argument) => argument !== `--require=${__filename}`);
  recorder ??= reach.ReachRecorder.start(__dirname, 'functions')?.watchOutside();
  return async (...args) => {
    const result = await runFile(...args);
    recorder?.write(args[4] as string);
    // Transformers, environments and resolvers are loaded once for all files.
    recorder?.noteRequired();
    recorder?.write(undefined);
    return result;
  };
}

const loader = Module as unknown as { _load: Load };
const load: Load = loader._load;
let wrapped: unknown;
loader._load = function (request, ...rest) {
  const loaded = load.call(this, request, ...rest) as RunFile | { default: RunFile };
  if (!TEST_RUNNER.test(request)) return loaded;
  wrapped ??= recording(typeof loaded === 'function' ? loaded : loaded.default);
  return wrapped;
};
