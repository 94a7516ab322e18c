// @module-tag slow
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { tempFolder } from '../support/repo.ts';
import { game, IDEA, terminal, WORK } from './game.ts';

const noConcern = (person) => person.answer('1. Yes', '');

test('a plan is revised for the constitution, stands in round 2, and its signed contract is accepted', async () => {
  const { repo, calls } = await game();
  const out = tempFolder();
  const person = terminal(repo, ['grill', IDEA, '--out', out]);
  await person.answer('1. Yes', 'May the logic read the storage at least?');
  await person.sees('No: logic stays pure.');
  await noConcern(person);
  await noConcern(person);
  await person.answer('Sign it?', 'y');
  await person.answer('Add it to the constitution?', 'n');
  await person.answer('Start the run now?', 'n');
  const { code, screen } = await person.done;

  expect(code).toBe(0);
  expect(screen).toContain('Thrown out, as its quote is not in "src/logic.js"');
  expect(screen).toContain('A1.1 major, against C1');
  expect(screen).toContain('A1.1 revised');
  expect(screen).toContain('THE PLAN STANDS Round 2 reached equilibrium');
  expect(screen).toContain('ranks ("The best score comes first") fails before the work, as it should');
  expect(calls).toEqual([
    'red scout',
    'red propose',
    'blue attack',
    'red defend',
    'red reply',
    'red synthesize',
    'blue attack',
    'red draft',
    'blue try',
  ]);
  expect(repo.git('status', '--porcelain')).toBe('');

  const contract = join(
    out,
    readdirSync(out).find((name) => name.endsWith('.yaml')),
  );
  repo.write(WORK);
  const accepted = await repo.verify(['--contract', contract]);
  expect(accepted.verdict).toBe('pass');
  expect(accepted.check.contract.details).toEqual(['ranks: holds, and did not before']);

  const signed = readFileSync(contract, 'utf8');
  const rulesWith = async (text) => {
    writeFileSync(contract, text);
    return (await repo.verify(['--contract', contract, '--static'])).rulesOf('contract');
  };
  expect(await rulesWith(`\uFEFF${signed.replaceAll('\n', '\r\n')}`)).toEqual(['note contract/signature']);
  expect(await rulesWith(signed.replace('src/**', "'**'"))).toEqual(['block contract/signature']);
  expect(await rulesWith(signed.replace(/grill: .*\n/, ''))).toEqual(['block contract/signature']);
});

test('a paste of several lines is one answer, and answers no later question', async () => {
  const { repo } = await game();
  const out = tempFolder();
  const person = terminal(repo, ['grill', IDEA, '--out', out]);
  await person.answer('1. Yes', '\x1b[200~The board must keep ten scores at most.\r\ryes\r\x1b[201~');
  await noConcern(person);
  await person.answer('Sign it?', 'n');
  const contract = readdirSync(out).find((name) => name.endsWith('.yaml'));
  expect(parse(readFileSync(join(out, contract), 'utf8')).task).toMatch(/ten scores at most\.\n\nyes$/);
});

test('one sitting leads from an idea to a merge', async () => {
  const work = join(tempFolder(), 'board.js');
  writeFileSync(work, WORK['src/board.js']);
  const { repo } = await game();
  const settings = JSON.parse(repo.read('readback.yaml'));
  const script = `grep -q 'A pure src/board.js' && cp ${work} src/ && echo '{"status":"done"}' > $READBACK_REPORT`;
  settings.seats.hand = { command: ['sh', '-c', script] };
  repo.write({ 'readback.yaml': JSON.stringify({ ...settings, roles: { worker: 'hand' } }) }).commit();
  const person = terminal(repo, ['grill', IDEA, '--quick']);
  for (const question of ['Sign it?', 'constitution?', 'Start the run now?', 'Merge it into main?'])
    await person.answer(question, question === 'constitution?' ? 'n' : 'y');
  expect(await person.done).toMatchObject({ code: 0, screen: expect.stringContaining('MERGED') });
  expect(repo.git('show', '--format=%s', '--name-only')).toBe('Add a leaderboard\n\nsrc/board.js');
});

test('a person kills an idea, and there is no contract', { tags: 'everyday' }, async () => {
  const { repo } = await game();
  const out = tempFolder();
  const person = terminal(repo, ['grill', IDEA, '--static', '--out', out]);
  await person.answer('1. Yes', 'kill: nobody plays twice');
  const { code, screen } = await person.done;
  expect(code).toBe(1);
  expect(screen).toContain('KILLED The person killed it in round 1.');
  expect(screen).toContain('nobody plays twice');
  expect(
    readdirSync(out)
      .map((name) => name.split('.')[1])
      .sort(),
  ).toEqual(['json', 'md']);
});

test('Ctrl-C at a question and during a call loses no finished step, and a lesson needs a yes', async () => {
  let hangs = true;
  const { repo, calls } = await game({ synthesize: (_, usual) => (hangs ? new Promise(() => {}) : usual()) });
  const first = terminal(repo, ['grill', IDEA, '--static']);
  await first.answer('1. Yes', 'Fine by me');
  await first.answer('1. Go on', '\x03');
  expect(await first.done).toMatchObject({ code: 3, screen: expect.stringContaining('Saved. Go on with') });

  const second = terminal(repo, ['grill', '--resume']);
  await second.sees('A1.1');
  await second.answer('1. Go on', '1');
  await vi.waitFor(() => expect(calls).toContain('red synthesize'), { timeout: 30_000 });
  second.press('\x03');
  expect(await second.done).toMatchObject({ code: 130, screen: expect.stringContaining('Saved. Go on with') });

  hangs = false;
  const third = terminal(repo, ['grill', IDEA, '--static']);
  await third.sees('Round 2');
  await noConcern(third);
  await third.answer('Sign it?', 'n');
  await third.answer('Add it to the constitution?', 'y');
  expect((await third.done).screen).toContain('It is not signed.');
  expect(calls.slice(1, 7)).toEqual([
    'red propose',
    'blue attack',
    'red defend',
    'red synthesize',
    'red synthesize',
    'blue attack',
  ]);
  expect(repo.read('CONSTITUTION.md')).toContain('Never persist from the logic layer.');
});
