import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findOnPath } from '../../src/platform/paths.ts';
import { Repo } from '../support/repo.ts';
import { shop } from '../support/shop.ts';

export const FILES = {
  'claude-code': '.claude/settings.local.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
};

const PROGRAMS = ['git', 'sh', 'bash', 'env', 'script', 'bwrap', 'true', 'cat', 'sed', 'npm'];

/** A repository on a machine of its own: a scratch home, a PATH with no agent on it, and no inherited variable. */
export class Machine extends Repo {
  static create(files = {}) {
    const { root, home } = shop(files);
    const machine = new Machine(root, home);
    for (const name of ['home', 'bin', 'tmp']) mkdirSync(machine.beside(name));
    symlinkSync(process.execPath, machine.beside('bin/node'));
    for (const program of PROGRAMS) {
      const path = findOnPath(program, process.env.PATH);
      if (path) symlinkSync(path, machine.beside(`bin/${program}`));
    }
    return machine;
  }

  withoutSandbox() {
    rmSync(this.beside('bin/bwrap'), { force: true });
    return this;
  }

  /** A path outside the repository. `write` and `read` take the same place as `../NAME`. */
  beside(name) {
    return join(dirname(this.root), name);
  }

  get env() {
    const own = Object.entries(super.env).filter(([name]) =>
      /^GIT_(CONFIG_(GLOBAL|NOSYSTEM)|AUTHOR_|COMMITTER_)/.test(name),
    );
    return {
      ...Object.fromEntries(own),
      READBACK_HOME: this.home,
      HOME: this.beside('home'),
      PATH: this.beside('bin'),
      TMPDIR: this.beside('tmp'),
      SHELL: '/bin/sh',
    };
  }

  json(name) {
    return JSON.parse(this.read(name).replace(/^\ufeff/, ''));
  }

  /** Installs the hooks of one agent, and fails the test if that fails. */
  async install(agent, ...flags) {
    const result = await this.run(['init', '--yes', '--agent', agent, ...flags]);
    if (result.code !== 0) throw new Error(`init failed: ${result.stderr}`);
    return result;
  }

  /** The JSON report, with the exit code, and each agent and guarantee by its id. */
  async doctor(options?) {
    const { code, stdout, stderr } = await this.run(['doctor', '--format', 'json'], options);
    if (!stdout) throw new Error(`doctor printed no report (exit ${code}): ${stderr}`);
    const report = JSON.parse(stdout);
    const byId = [...report.agents, ...report.guarantees].map((entry) => [entry.id, entry]);
    return { ...report, code, ...Object.fromEntries(byId) };
  }
}
