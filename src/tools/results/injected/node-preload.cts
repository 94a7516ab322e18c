// Loaded into every Node process of a test command. It acts only in those that are a test runner.
import fs = require('node:fs');
import threads = require('node:worker_threads');
import rewrites = require('./shared/arguments.ts');
import hookFiles = require('./shared/hook-files.ts');
import nodeTestFiles = require('./shared/node-test-files.ts');
import record = require('./shared/record.ts');

const VITEST = /\/vitest\/(vitest\.mjs|dist\/cli\.m?js)$/;
const JEST = /\/jest(-cli)?\/bin\/jest\.js$|\/(react-scripts|react-app-rewired|craco(\/dist)?)\/scripts\/test\.js$/;
const MOCHA = /\/mocha\/bin\/_?mocha(\.c?js)?$/;
const PNPM = /\/pnpm\.[cm]?js$/;
const UNHOOKED_RUNNER = /\/node_modules\/(ava|tap|tape|uvu|jasmine|qunit|karma|cypress|playwright|@playwright\/test)\//;

function entryFile(): string | undefined {
  try {
    return process.argv[1] && fs.realpathSync(process.argv[1]);
  } catch {
    // Node also accepts an entry without its extension, and Yarn one inside an archive.
    return process.argv[1];
  }
}

/** False when the call runs no tests. */
function enter(rewrite: rewrites.Rewrite): boolean {
  hookFiles.unhook(__dirname);
  const args = rewrite(process.argv.slice(2), __dirname);
  if (args) process.argv.splice(2, Number.POSITIVE_INFINITY, ...args);
  return args !== undefined;
}

function enterNodeTestFile(entry: string): void {
  hookFiles.unhook(__dirname);
  if (hookFiles.focusedFiles(__dirname)?.includes(entry) === false) process.exit(0);
  nodeTestFiles.watchForEarlyExit(__dirname, entry, true);
}

function recognise(entry: string): void {
  if (process.env.NODE_TEST_CONTEXT) enterNodeTestFile(entry);
  else if (VITEST.test(entry)) enter(rewrites.vitestArguments) && record.startRecording(__dirname, 'vitest');
  else if (JEST.test(entry)) enter(rewrites.jestArguments) && record.startRecording(__dirname, 'jest');
  // Mocha may hand over to a second process, so its listener starts the record.
  else if (MOCHA.test(entry)) enter(rewrites.mochaArguments);
  else if (PNPM.test(entry)) process.argv.push(...rewrites.pnpmArguments(process.argv.splice(2)));
  else if (UNHOOKED_RUNNER.test(entry)) hookFiles.unhook(__dirname);
  else if (!entry.includes('/node_modules/') && !process.execArgv.includes('--test'))
    nodeTestFiles.watchForEarlyExit(__dirname, entry, false);
}

// `fork` can pass this preload on through `execArgv` after it has left the environment.
const isHooked: boolean = process.env.NODE_OPTIONS?.includes('node-preload.cjs') === true;
const entry: string | undefined = threads.isMainThread && isHooked ? entryFile() : undefined;
if (entry) recognise(entry);
