import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const CLI = resolve('dist/cli.cjs');

const GIT_ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

const COMMIT = 'git add -A && git -c maintenance.auto=false commit --allow-empty -m "$1"';

export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'readback-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** A real git repository, with a state folder of its own, that the built command line runs in. */
export class Repo {
  constructor(root, home) {
    this.root = root;
    this.home = home;
  }

  /** With `files`, they are the first commit. */
  static create(files?, initFlags = []) {
    const folder = tempFolder();
    const repo = new Repo(join(folder, 'project'), join(folder, 'state'));
    mkdirSync(repo.root);
    const init = ['git init --initial-branch=main', ...initFlags].join(' ');
    return files ? repo.write(files).shell(`${init} && ${COMMIT}`, 'Change') : repo.shell(init);
  }

  get env() {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(VITEST|(FORCE|NO)_COLOR$|NODE_ENV$)/.test(name),
    );
    return { ...Object.fromEntries(inherited), ...GIT_ENV, READBACK_HOME: this.home };
  }

  path(name) {
    return join(this.root, name);
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** For several programs in a row: forking a test's own large process costs more than git does. */
  shell(script, ...args) {
    execFileSync('/bin/sh', ['-c', script, 'sh', ...args], { cwd: this.root, env: this.env, stdio: 'pipe' });
    return this;
  }

  /** A null removes the file. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      if (content === null) rmSync(this.path(name), { recursive: true });
      else writeFileSync(this.path(name), content);
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  edit(name, from, to) {
    const text = this.read(name);
    const edited = text.replace(from, () => to);
    if (edited === text) throw new Error(`${name} does not hold ${from}`);
    return this.write({ [name]: edited });
  }

  commit(message = 'Change') {
    return this.shell(COMMIT, message);
  }

  start(program, args, { cwd = this.root, env = {}, input } = {}) {
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env } });
    const result = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (result[name] += text));
    child.stdin.end(input);
    return { child, done: new Promise((done) => child.on('close', (code) => done({ code, ...result }))) };
  }

  run(args, options?) {
    return this.start(process.execPath, [CLI, ...args], options).done;
  }

  /** Runs the command line in a real pseudo-terminal, where a person types `input`. */
  inTerminal(args, input) {
    const command = [process.execPath, CLI, ...args].map((word) => `'${word}'`).join(' ');
    return this.start('script', ['-qec', command, '/dev/null'], { input, env: { TERM: 'xterm' } }).done;
  }

  /** The JSON report, with the exit code, each check by id, and the findings as "severity rule". */
  async verify(args = [], options?) {
    const { code, stdout, stderr } = await this.run(['verify', '--format', 'json', ...args], options);
    if (!stdout) throw new Error(`verify printed no report (exit ${code}): ${stderr}`);
    const report = JSON.parse(stdout);
    const check = Object.fromEntries(report.checks.map((entry) => [entry.id, entry]));
    const rulesOf = (id = '') =>
      report.findings.filter(({ rule }) => rule.startsWith(id)).map(({ severity, rule }) => `${severity} ${rule}`);
    return { ...report, code, check, rulesOf };
  }
}
