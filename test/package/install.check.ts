import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect } from '../mcp/client.ts';
import { FILES, Machine } from '../setup/machine.ts';
import { filesUnder, Repo } from '../support/repo.ts';
import { breakRounding, shop } from '../support/shop.ts';

/** The oldest Node that `engines` allows and the later lines, each with the npm that it comes with. */
const NODES = [
  { node: '20.12.0', npm: '10.9.4' },
  { node: '22.22.0', npm: '10.9.4' },
  { node: '24.16.0', npm: '11.19.1' },
];
const [OLDEST, , NEWEST] = NODES;
const NOT_SOURCE = ['.git', 'node_modules', 'dist', '.ci'];

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'readback-install-')));
const tool = (name, version) => join(scratch, 'tools/node_modules', `${name}-${version}`);
const binOf = ({ node }) => join(tool('node', node), 'bin');
const packageIn = (prefix) => join(prefix, 'lib/node_modules/readback');
const gitUrl = `git+${pathToFileURL(join(scratch, 'source'))}`;
let tarball = '';

/** `npm run` describes this checkout in variables that an npm elsewhere would take for its own. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|^npm_config_.*prefix$|^NODE_ENV$/.test(name)),
);
const PATH = env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline'];

async function run(program, args, cwd = scratch, path = PATH) {
  return (await promisify(execFile)(program, args, { cwd, env: { ...env, PATH: path } })).stdout.trim();
}

const npm = (runtime, args, cwd?) => run('npm', [...args, ...QUIET], cwd, `${binOf(runtime)}:${PATH}`);

beforeAll(async () => {
  const tools = NODES.flatMap(({ node, npm }) => [
    `node-${node}@npm:node-linux-${process.arch}@${node}`,
    `npm-${npm}@npm:npm@${npm}`,
  ]);
  // A repository of its own holds the files as they are now, committed or not.
  const source = new Repo(join(scratch, 'source'), scratch);
  cpSync('.', source.root, { recursive: true, filter: (path) => !NOT_SOURCE.includes(basename(path)) });
  source.git('init');
  source.commit();
  const [name] = await Promise.all([
    run('npm', ['pack', '--silent', '--pack-destination', scratch], '.'),
    run('npm', ['install', '--ignore-scripts', '--no-bin-links', '--prefix', 'tools', ...QUIET, ...new Set(tools)]),
  ]);
  tarball = join(scratch, name);
  // Laid out as in Node's own download.
  for (const runtime of NODES) {
    cpSync(tool('npm', runtime.npm), join(binOf(runtime), '../lib/node_modules/npm'), { recursive: true });
    symlinkSync('../lib/node_modules/npm/bin/npm-cli.js', join(binOf(runtime), 'npm'));
  }
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Uses an installed copy as a person and their agents would, on a machine with that Node. */
async function expectWorking(prefix, runtime) {
  const machine = Machine.create({ [FILES.gemini]: '{}\n' });
  const own = { PATH: [join(prefix, 'bin'), binOf(runtime), machine.env.PATH].join(delimiter) };
  const shell = (command, input?) => machine.start('/bin/sh', ['-c', command], { input, env: own }).done;
  expect((await shell('node --version')).stdout).toBe(`v${runtime.node}\n`);

  const demo = await shell('readback demo');
  expect(demo, demo.stdout).toMatchObject({ code: 0, stderr: '' });
  expect(demo.stdout).toMatch(/BLOCK.*tests\/no-longer-runs.*PASS/s);

  expect(await shell('readback init --yes --agent claude-code --agent codex --agent gemini')).toMatchObject({
    code: 0,
  });
  const commandOf = (agent, event) => machine.json(FILES[agent]).hooks[event][0].hooks[0].command;
  // The tracked file names no path, and no npx, which would fetch a package by name.
  expect(commandOf('gemini', 'BeforeTool')).toMatch(/^readback hook gemini /);
  expect(commandOf('codex', 'PreToolUse')).toContain(packageIn(prefix));
  const hook = async (agent, event, fields) => {
    const payload = { hook_event_name: event, session_id: agent, cwd: machine.root, ...fields };
    const result = await shell(commandOf(agent, event), JSON.stringify(payload));
    expect(result).toMatchObject({ code: 0, stderr: '' });
    return result.stdout;
  };
  const edit = { tool_name: 'Edit', tool_use_id: 't1', tool_input: { file_path: machine.path('test/price.test.js') } };
  await hook('claude-code', 'UserPromptSubmit', { prompt: 'Fix the tax.' });
  await hook('claude-code', 'PreToolUse', edit);
  machine.edit('test/price.test.js', "test('adds", "test.skip('adds");
  await hook('claude-code', 'PostToolUse', edit);
  expect(JSON.parse(await hook('claude-code', 'Stop', { last_assistant_message: 'Done.' }))).toMatchObject({
    decision: 'block',
    reason: expect.stringContaining('adds tax'),
  });
  const tool_input = { command: 'git reset --hard' };
  for (const [agent, event, tool_name] of [
    ['codex', 'PreToolUse', 'Bash'],
    ['gemini', 'BeforeTool', 'run_shell_command'],
  ])
    expect(await hook(agent, event, { tool_name, tool_input })).toMatch(/"(block|deny)".*discards edits/);

  const { call } = await connect(machine, { argv: ['readback', 'mcp'], env: own });
  expect(await call('verify', { static: true })).toMatchObject({ verdict: 'block' });
}

describe('a tarball', () => {
  test.for(NODES)('works on Node $node', async (runtime) => {
    const prefix = join(scratch, `tarball-${runtime.node}`);
    await npm(runtime, ['install', '-g', '--ignore-scripts', '--prefix', prefix, tarball]);
    await expectWorking(prefix, runtime);
  });

  test('holds the licences and the schemas, and nothing of this machine', async () => {
    await run('tar', ['xzf', tarball]);
    const folder = join(scratch, 'package');
    expect(readdirSync(folder).sort()).toEqual([
      'LICENSE',
      'README.md',
      'cases',
      'dist',
      'package.json',
      'schemas',
      'skills',
    ]);
    expect(readdirSync(join(folder, 'dist'))).toContain('THIRD-PARTY-NOTICES.txt');
    const { host } = new URL(await run('npm', ['config', 'get', 'registry']));
    // The guard knows the public registry by name.
    const traces = [`${process.cwd()}/dist`, `${process.cwd()}/src`, ...(host === 'registry.npmjs.org' ? [] : [host])];
    const isTelling = (file) =>
      /\.cache/.test(basename(file)) || traces.some((trace) => readFileSync(file).includes(trace));
    expect(filesUnder(folder).filter(isTelling)).toEqual([]);
    expect(readFileSync('package-lock.json', 'utf8')).not.toContain('"resolved"');
  });

  test('is a library with types', async () => {
    const consumer = Repo.create({
      'package.json': '{ "type": "module" }',
      'use.ts': `import { type CheckReport, type Citation, type Finding, ReadbackError, type Report, type Severity, type Verdict, type VerifyOptions, verify } from 'readback';
import schema from 'readback/schemas/result.json' with { type: 'json' };
const options: VerifyOptions = ${JSON.stringify((({ root, home }) => ({ cwd: root, home }))(breakRounding(shop())))};
const report: Report = await verify(options);
const [verdict, checks, [finding]]: [Verdict, CheckReport[], Finding[]] = [report.verdict, report.checks, report.findings];
const [severity, evidence]: [Severity, Citation[]] = [finding.severity, finding.evidence];
// @ts-expect-error The types are real ones, not any.
report.verdict = 'fine';
const refusal = await verify({ ...options, base: 'nowhere' }).catch((error) => error instanceof ReadbackError);
console.log(verdict, severity, checks.length > 0, evidence.length > 0, refusal, schema.type);
`,
    });
    await npm(NEWEST, ['install', '--ignore-scripts', tarball], consumer.root);
    const tsc = (...flags) =>
      run(
        process.execPath,
        [resolve('node_modules/typescript/bin/tsc'), '--strict', '--resolveJsonModule', ...flags, 'use.ts'],
        consumer.root,
      );
    await tsc('--module', 'preserve', '--moduleResolution', 'bundler', '--noEmit');
    await tsc('--module', 'nodenext');
    for (const runtime of NODES)
      expect(await run(join(binOf(runtime), 'node'), ['use.js'], consumer.root)).toBe(
        'block block true true true object',
      );
  });
});

describe('a git URL', () => {
  const prefix = join(scratch, 'git');

  test.for([OLDEST, NEWEST])('is refused by npm $npm without --install-links, and leaves no link', async (runtime) => {
    mkdirSync(join(prefix, 'lib'), { recursive: true });
    await expect(npm(runtime, ['install', '-g', '--prefix', prefix, gitUrl])).rejects.toThrow('Add --install-links');
    for (const path of [packageIn(prefix), join(prefix, 'bin/readback')])
      expect(lstatSync(path, { throwIfNoEntry: false })).toBeUndefined();
  });

  test('installs a copy of its own', async () => {
    await npm(NEWEST, ['install', '-g', '--install-links', '--prefix', prefix, gitUrl]);
    expect(lstatSync(packageIn(prefix)).isDirectory()).toBe(true);
    expect(existsSync(join(packageIn(prefix), 'dist/types/index.d.ts'))).toBe(true);
  });

  test.for(NODES)('works on Node $node', (runtime) => expectWorking(prefix, runtime));
});
