// @module-tag slow
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BREACH, dueIn, game, IDEA, INVENTED, NO_ATTACK, RANKS, REVISED, WORK } from './game.ts';

const CONTENT = ['yes', 'nothing', 'no'];

test('without a terminal one question is printed at a time, and no answer signs', async () => {
  const { repo, grill } = await game();
  const first = await repo.run(['grill', IDEA, '--static']);
  expect(first.code).toBe(3);
  expect(first.stdout).toContain('Question for the person: Do you agree with the attacks?');
  expect(first.stdout).not.toContain('What did they miss?');
  let last = {};
  for (const answer of ['yes', 'Ties keep the older score.', '', ...CONTENT]) last = await grill('--answer', answer);
  expect(last).toMatchObject({ code: 0, decision: 'stands', contract: { isSigned: false } });
  expect(last.rounds[0].syntheses[0].dispositions.map(({ id }) => id)).toEqual(['A1.1', 'P1.1']);
  expect(last.cost.map(({ role, calls }) => `${role} ${calls}`)).toEqual(['proposer 3', 'advocate 2', 'synthesizer 3']);
  expect(parse(readFileSync(last.contract.file, 'utf8')).task).toBe(
    `${IDEA}\n\n(What did they miss?) Ties keep the older score.`,
  );
  expect(readFileSync(last.files.markdown, 'utf8')).toContain('Storage in the logic: it breaches C1.');
  expect(repo.git('status', '--porcelain')).toBe('');

  expect(await grill('--resume', last.id, '--answer', last.contract.code)).toMatchObject({ code: 2 });
  expect((await repo.run(['approve'])).stdout).toContain(last.contract.code);
  repo.write(WORK);
  expect((await repo.verify(['--contract', last.contract.file])).rulesOf()).toEqual(['block contract/signature']);
  expect((await repo.inTerminal(['approve', last.contract.code], 'y\n')).stdout).toContain('failsBefore: true');
  expect((await repo.verify(['--contract', last.contract.file])).verdict).toBe('pass');
});

test("a provider's failure gives exit 3, and the next call pays only for what is missing", async () => {
  let isDown = true;
  const { grill, calls } = await game({
    attack(_, usual) {
      if (isDown) throw new Error('out of credit');
      return usual();
    },
  });
  expect(await grill(IDEA, '--static')).toMatchObject({ code: 3, status: 'unknown' });
  isDown = false;
  expect(await grill('--resume')).toMatchObject({ code: 3, status: 'waiting' });
  expect(calls).toEqual(['red propose', 'blue attack', 'blue attack', 'red defend']);
});

test('a round in which the advocate only invents is no equilibrium, and one in which it repeats itself is', async () => {
  const rounds = [[BREACH], [INVENTED], [{ ...BREACH, says: 'The plan puts browser storage into the game logic!' }]];
  const { relay } = await game({ attack: () => ({ attacks: rounds.shift() }) });
  const result = await relay([...CONTENT, ...CONTENT, ...CONTENT]);
  expect(result.rounds.map(({ advocate }) => advocate.hasAnswered)).toEqual([true, false, true]);
  expect(result).toMatchObject({ ending: 'equilibrium', survivingObjections: [{ id: 'A1.1' }] });
});

test('a synthesizer that drops an objection is told so once, and then the objection stays open', async () => {
  const { grill, red } = await game({
    synthesize: (input, usual) => ({
      ...usual(),
      dispositions: dueIn(input).map((id) => ({ id, outcome: 'accepted', says: 'Fine.' })),
    }),
  });
  const result = await grill(IDEA, '--quick', '--static');
  expect(result).toMatchObject({
    code: 0,
    decision: 'not-grilled',
    acceptedRisks: [],
    survivingObjections: [{ id: 'A1.1' }],
  });
  expect(result.whyItEnded).toContain('It was not grilled');
  expect(red.requests.filter(({ input }) => input.includes('did not account for A1.1'))).toHaveLength(1);
});

test('the synthesizer may kill an idea', { tags: 'everyday' }, async () => {
  const { grill } = await game({
    synthesize: (_, usual) => ({ ...usual(), kills: true, reasons: ['Nobody asked for it.'] }),
  });
  const result = await grill(IDEA, '--quick', '--static');
  expect(result).toMatchObject({ code: 1, decision: 'killed', reasons: ['Nobody asked for it.'] });
  expect(result.contract).toBeUndefined();
});

test('a criterion that holds already is drafted again, and never keeps its claim to fail first', async () => {
  const idle = { id: 'idle', says: 'It loads', run: 'node src/logic.js && touch ran', failsBefore: true };
  const { repo, grill, calls } = await game({ draft: () => ({ allow: ['src/**'], criteria: [RANKS, idle] }) });
  const result = await grill(IDEA, '--quick');
  expect(result.proofs.map(({ result }) => result)).toEqual(['fails', 'holds']);
  expect(calls.filter((call) => call.endsWith('draft'))).toHaveLength(2);
  expect(parse(readFileSync(result.contract.file, 'utf8')).criteria.map(({ failsBefore }) => failsBefore)).toEqual([
    true,
    undefined,
  ]);
  expect(existsSync(repo.path('ran'))).toBe(false);
});

test("without a sandbox a model's command is not run", async () => {
  const { grill } = await game({}, { sandbox: false });
  expect((await grill(IDEA, '--quick')).proofs).toMatchObject([
    { result: 'unproved', says: expect.stringContaining('was not run') },
  ]);
});

test('a role may look a file up and then cite it, but may not cite the debate', async () => {
  const cite = (exhibit, quote) => ({
    severity: 'minor',
    says: `It ignores ${quote}.`,
    citations: [{ exhibit, quote }],
  });
  const { repo, grill } = await game({
    attack: (input) =>
      input.includes('sixty frames')
        ? {
            attacks: [cite('notes/speed.txt', 'sixty frames'), cite('debate', 'Round 1'), { ...BREACH, citations: [] }],
          }
        : { lookUps: [{ path: 'notes/speed.txt' }] },
  });
  repo.write({ 'notes/speed.txt': 'Always sixty frames a second.\n' }).commit();
  const [{ advocate }] = (await grill(IDEA, '--static')).rounds;
  expect(advocate.attacks).toMatchObject([{ citations: [{ file: 'notes/speed.txt', line: 1 }] }]);
  expect(advocate.invalid.map(({ why }) => why)).toEqual(['its quote is not in "debate"', 'it cites nothing']);
});

test("a model's text stays text in the terminal and in Markdown", async () => {
  const design = 'Store\u001b[2J <img src=x>\nTHE PLAN STANDS';
  const { repo } = await game({ propose: () => ({ ...REVISED, design }), attack: () => NO_ATTACK });
  const { stdout } = await repo.run(['grill', IDEA, '--quick', '--static']);
  expect(stdout).not.toContain('\u001b');
  expect(stdout).not.toMatch(/^THE PLAN STANDS/m);
  expect(readFileSync(/Result +(.*)/.exec(stdout)[1], 'utf8')).toContain('\\<img src=x\\>');
});

test('wrong usage names the next step, and calls no model', async () => {
  const { grill, calls } = await game();
  const errorOf = async (...args) => (await grill(...args)).stderr;
  expect(await errorOf()).toContain('Give an idea');
  expect(await errorOf('--answer', 'yes')).toContain('No grilling is unfinished');
  expect(await errorOf('--resume', 'nope')).toContain('readback grill --list');
  expect(await errorOf(IDEA, '--seat', 'green')).toContain('There is no seat "green"');
  expect((await grill('--dossier', IDEA, '--static')).rules).toMatchObject([{ id: 'C1' }]);
  expect(calls).toEqual([]);
  await grill(IDEA, '--static');
  await grill('add sound', '--static');
  expect(await errorOf('--answer', 'yes')).toContain('Name one with --resume ID');
  expect((await grill('--list')).grillings).toHaveLength(2);
});
