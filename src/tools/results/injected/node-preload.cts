// Loaded into every Node process of a test command. It acts only in those that are a test runner.
import fs = require('node:fs');
import path = require('node:path');
import threads = require('node:worker_threads');
import hookFiles = require('./shared/hook-files.ts');
import nodeTestFiles = require('./shared/node-test-files.ts');

const PNPM = /\/pnpm\.[cm]?js$/;
const UNHOOKED_RUNNER = /\/node_modules\/(tap|tape|uvu|jasmine|qunit|karma|cypress|playwright|@playwright\/test)\//;

function entryFile(): string | undefined {
  try {
    return process.argv[1] && fs.realpathSync(process.argv[1]);
  } catch {
    // Node also accepts an entry without its extension, and Yarn one inside an archive.
    return process.argv[1];
  }
}

/** The probe that a runner has registered for this entry file. */
function probeFor(entry: string): string | undefined {
  const programs = hookFiles.readHookFile(__dirname, 'node-programs') ?? '';
  return [...programs.matchAll(/^(\S+) (.+)$/gm)].find(([, , pattern = '']) => new RegExp(pattern).test(entry))?.[1];
}

/** A recursive pnpm stops at the first package that fails. Any other call would exit with 0 under `--no-bail`. */
function pnpmArguments(args: string[]): string[] {
  const scriptAt = args.findIndex(
    (arg, index) => /^test(:|$)/.test(arg) && !/^(-F|--filter)$/.test(args[index - 1] ?? ''),
  );
  const options = args.slice(0, Math.max(scriptAt, 0));
  const isRecursive = options.some((arg) => /^(-r|--recursive|-F|--filter(=.*)?)$/.test(arg));
  if (!isRecursive || options.some((arg) => /^(exec|dlx)$/.test(arg))) return args;
  return ['--no-bail', ...options.filter((arg) => !/^--(no-)?bail$/.test(arg)), ...args.slice(scriptAt)];
}

function enterNodeTestFile(entry: string): void {
  hookFiles.unhook(__dirname);
  if (!hookFiles.wantedFiles(__dirname)(entry)) process.exit(0);
  if (fs.existsSync(path.join(__dirname, 'record-reach'))) require(path.join(__dirname, 'node-test-reach.cjs'));
  nodeTestFiles.watchForEarlyExit(__dirname, entry, true);
}

function recognise(entry: string): void {
  const probe = probeFor(entry);
  if (process.env.NODE_TEST_CONTEXT) enterNodeTestFile(entry);
  else if (probe) require(path.join(__dirname, probe));
  else if (PNPM.test(entry)) process.argv.push(...pnpmArguments(process.argv.splice(2)));
  else if (UNHOOKED_RUNNER.test(entry)) hookFiles.unhook(__dirname);
  else if (!entry.includes('/node_modules/') && !process.execArgv.includes('--test'))
    nodeTestFiles.watchForEarlyExit(__dirname, entry, false);
}

// `fork` can pass this preload on through `execArgv` after it has left the environment.
const isHooked: boolean = process.env.NODE_OPTIONS?.includes('node-preload.cjs') === true;
const entry: string | undefined = threads.isMainThread && isHooked ? entryFile() : undefined;
if (entry) recognise(entry);
