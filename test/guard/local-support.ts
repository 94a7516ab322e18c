import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { findHazards } from '../../src/features/guard/rules/index.ts';
import { mayNeedGuard, mayWrite } from '../../src/features/guard/triggers.ts';
import { Repo } from '../support/repo.ts';

/** Asks the guard about commands in a scratch repository. None of them is ever run. */
export class Guarded {
  constructor(files = { 'src/a.js': 'a\n', 'src/b.js': 'b\n', '.gitignore': 'dist\nnode_modules\n.env\ndata\n' }) {
    this.repo = Repo.create(files);
    this.folder = dirname(this.repo.root);
    this.home = join(this.folder, 'home');
    mkdirSync(this.home);
    this.context = {
      env: { HOME: this.home },
      root: this.repo.root,
      guard: { ask: [], allow: [] },
      redZones: [],
      stateHome: join(this.home, '.local/state/readback'),
      seats: [],
      stateOf: async () => null,
    };
  }

  /** Writes files beside the repository. */
  beside(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), text);
    }
    return this;
  }

  withOrigin() {
    this.repo.git('init', '--bare', '--initial-branch=main', join(this.folder, 'origin.git'));
    this.repo.git('remote', 'add', 'origin', join(this.folder, 'origin.git'));
    this.repo.git('push', '-u', 'origin', 'main');
    return this;
  }

  commit(name, text = `${name}\n`) {
    this.repo.write({ [name]: text }).commit(`Write ${name}`);
    return this;
  }

  hazards(call) {
    return findHazards({ cwd: this.repo.root, ...(typeof call === 'string' ? { command: call } : call) }, this.context);
  }

  /** Whatever is lost must also get past the hook's fast path. */
  async losses(call) {
    const losses = (await Promise.all(this.hazards(call).map((hazard) => hazard.measure()))).filter(Boolean);
    const text = call.command ?? call.paths?.[0] ?? call;
    for (const { rule } of losses) {
      const isSeen = mayNeedGuard(text) || (rule === 'guard/red-zone' && (call.paths !== undefined || mayWrite(text)));
      expect.soft(isSeen, `the fast path misses ${text}`).toBe(true);
    }
    return losses;
  }

  async state(call) {
    const [{ state }] = await this.losses(call);
    expect(state).toBeTruthy();
    return state;
  }

  async asks(says, ...calls) {
    for (const call of calls)
      expect.soft((await this.losses(call)).map((loss) => loss.says).join('; '), JSON.stringify(call)).toMatch(says);
  }

  async lets(...calls) {
    for (const call of calls) expect.soft(await this.losses(call), JSON.stringify(call)).toEqual([]);
  }
}
