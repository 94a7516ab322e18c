import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src/platform/sqlite.ts';
import { denied, RESET } from '../approvals/support.ts';
import { filesUnder } from '../support/repo.ts';
import { Guarded } from './local-support.ts';

const inShells = (command, depth) => 'eval '.repeat(depth) + command;

test.for([
  ['shells nest more than 5 deep', (command) => inShells(command, 6)],
  ['brackets nest too deeply', (command) => `${'( '.repeat(300)}${command}${' )'.repeat(300)}`],
  ['brackets nest too deeply', (command) => `${'echo $('.repeat(300)}${command}${')'.repeat(300)}`],
  ['runs more than 20000 commands', (command) => `${'true;'.repeat(20_002)}${command}`],
  ['is longer than 2 MB', (command) => `echo ${'a '.repeat(2 ** 20)}; ${command}`],
])('a line beyond a limit (%s) is refused, unless its words are harmless', async ([why, wrap]) => {
  const guarded = new Guarded();
  expect(await guarded.losses(wrap('rm -rf src'))).toMatchObject([
    { rule: 'guard/unreadable', state: null, unmeasured: expect.stringContaining(why) },
  ]);
  expect(await guarded.losses(wrap('ls'))).toEqual([]);
});

test('within the limits, a line is measured', () => new Guarded().lets(inShells('rm -rf src', 5)));

test('a state folder that cannot be written holds back a loss, and nothing else', async () => {
  const { repo, agent } = await denied();
  rmSync(repo.home, { recursive: true });
  writeFileSync(repo.home, '');
  expect((await agent.attempt(RESET)).reason).toContain(repo.home);
  expect((await agent.attempt('ls'))?.decision).toBeUndefined();
});

test('so does a journal that another program holds', { tags: 'slow' }, async () => {
  const { repo, agent } = await denied();
  const holder = openDatabase(
    filesUnder(repo.home).find((path) => path.endsWith('journal.sqlite')),
    0,
  );
  holder.exec('BEGIN EXCLUSIVE');
  expect((await agent.endToEnd().attempt(RESET)).reason).toContain('holds the journal');
  expect(await agent.attempt('ls')).toBeUndefined();
  holder.close();
});
