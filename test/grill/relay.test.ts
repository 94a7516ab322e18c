// @module-tag slow
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BREACH, dueIn, game, IDEA, INVENTED, NO_ATTACK, RANKS, REVISED, WORK } from './game.ts';

test('without a terminal one question is printed at a time, and no answer signs', async () => {
  const { repo, grill } = await game();
  const first = await repo.run(['grill', IDEA, '--static']);
  expect(first.code).toBe(3);
  expect(first.stdout).toMatch(
    /Question for the person: Round 1 turns on A1.1: "The plan puts.*\n {2}1\. Yes\n {2}2\. No, /,
  );
  expect(await grill('--answer', 'no')).toMatchObject({ code: 2, stderr: expect.stringContaining('3. No, I accept') });
  let last = {};
  for (const answer of ['Ties keep the older score.', '2', 'No, looks good to me.'])
    last = await grill('--answer', answer);
  expect(last).toMatchObject({ code: 0, decision: 'stands', contract: { isSigned: false } });
  expect(last.rounds[0].syntheses[0].dispositions.map(({ id }) => id)).toEqual(['A1.1', 'P1.1']);
  expect(last.cost.map(({ role, calls }) => `${role} ${calls}`)).toEqual(['proposer 3', 'advocate 3', 'synthesizer 2']);
  expect(parse(readFileSync(last.contract.file, 'utf8'))).toMatchObject({
    task: `${IDEA}\n\nTies keep the older score.`,
    plan: expect.stringContaining(REVISED.design),
    rejected: ['Storage in the logic: it breaches C1.'],
    subject: 'Add a leaderboard',
  });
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
  expect(calls).toEqual(['red scout', 'red propose', 'blue attack', 'blue attack', 'red defend']);
});

test('a plan stands neither on invented attacks nor on a grave one that is repeated, until the person takes the risk', async () => {
  const again = [{ ...BREACH, says: 'It is STILL so.', citations: [], repeats: 'A1.1' }];
  const rounds = [[BREACH], [INVENTED], again, again];
  const { relay, red } = await game({ attack: () => ({ attacks: rounds.shift() }) });
  const result = await relay(['1', '1', '1', '3']);
  expect(result.rounds.map(({ advocate }) => advocate.hasAnswered)).toEqual([true, false, true, true]);
  expect(result).toMatchObject({ ending: 'equilibrium', acceptedRisks: [{ id: 'A1.1' }] });
  expect(result.rounds[2].defences).toMatchObject([[{ id: 'A1.1' }]]);
  expect(red.requests.at(-2).input).toMatch(
    /=== "due"[\s\S]*STILL so[\s\S]*never touches the DOM[\s\S]*accepts this risk/,
  );
});

test('a minor attack that is accepted ends the debate, even if it names an example that does not exist', async () => {
  const minor = { severity: 'minor', says: 'A name like saves/x.json is odd.', citations: NO_ATTACK.examined };
  const rounds = [[BREACH], [minor]];
  const { relay, calls } = await game({ attack: () => ({ attacks: rounds.shift() }) });
  expect(await relay(['', ''])).toMatchObject({ decision: 'stands', acceptedRisks: [{ unseen: ['saves/x.json'] }] });
  expect(calls.filter((call) => call.endsWith('defend'))).toHaveLength(1);
});

test("a model's search terms find the code of an idea in Korean", async () => {
  const { grill, calls } = await game();
  const codeOf = ({ facts }) => facts.find(({ topic }) => topic === 'code').says;
  expect(codeOf(await grill('--dossier', '점수를 저장해 주세요', '--static'))).toContain('as background');
  expect(codeOf(await grill('--dossier', '점수를 저장해 주세요', '--static', '--seat', 'red'))).toBe(
    'src/logic.js declares score.',
  );
  expect(calls).toEqual(['red scout']);
});

test('a role measures with a command that sees only tracked files and dependencies, and later roles see the output', async () => {
  const run = 'echo "home: $(ls -A ~) key: $SOME_KEY"; ls -A . node_modules | xargs; cat $OUTSIDE; node -p 6*7+1000';
  const { repo, red } = await game({
    attack(input) {
      const exhibit = /=== "(run \w+)"/.exec(input)?.[1];
      const lookUps = [{ run: run.replace('$OUTSIDE', `${repo.env.HOME}/.netrc ${resolve('package.json')}`) }];
      return exhibit ? { attacks: [{ ...BREACH, citations: [{ exhibit, quote: '1042' }] }] } : { lookUps };
    },
  });
  repo.write({ '.gitignore': 'node_modules\ndump.sql\n', '.env': 'A=1\n' }).commit();
  repo.write({ 'node_modules/dep/index.js': '', 'dump.sql': 'x', 'notes.txt': 'x' });
  writeFileSync(`${repo.env.HOME}/.netrc`, 'PLANTED');
  const { stdout } = await repo.run(['grill', IDEA, '--format', 'json'], { env: { SOME_KEY: 'PLANTED' } });
  expect(JSON.parse(stdout).rounds[0].advocate.attacks).toMatchObject([
    { citations: [{ source: 'output', quote: '1042' }] },
  ]);
  const [, seen] = /=== "run .*\n([\s\S]*?)\n\n/.exec(red.requests.at(-1).input);
  expect(seen).toContain(
    '| .: .gitignore CONSTITUTION.md node_modules package.json readback.yaml src test node_modules: dep',
  );
  expect(seen).toMatch(/key:\n/);
  expect(seen.match(/No such file/g)).toHaveLength(2);
});

test('criteria that an empty change passes are drafted again, and the same change is tried on them', async () => {
  const loads = { ...RANKS, id: 'loads', run: 'node src/board.js' };
  const { grill, calls } = await game({
    draft: (input) => ({
      allow: ['src/**'],
      criteria: input.includes('It leaves out this: The ranking.') ? [RANKS] : [loads],
    }),
  });
  expect(await grill(IDEA, '--quick')).toMatchObject({ proofs: [{ id: 'ranks' }], trial: { result: 'fails' } });
  expect(calls.slice(-3)).toEqual(['red draft', 'blue try', 'red draft']);
});

test('a criterion that cannot run loses its command, and whoever signs is told of that and of an empty change that passes', async () => {
  const criteria = [
    { ...RANKS, id: 'loads', run: 'node src/board.js' },
    { id: 'tidy', says: 'It is tidy', run: 'no-such-formatter . | cat', failsBefore: false },
    { id: 'runs', says: 'The script runs', run: 'test -e src/board.js || ./src/board.js', failsBefore: true },
    { id: 'tests', says: 'The tests pass', run: 'npm test', failsBefore: false },
  ];
  const { grill } = await game({ draft: () => ({ allow: ['src/**'], criteria }) });
  const { proofs, contract } = await grill(IDEA, '--quick');
  expect(proofs.map(({ result }) => result)).toEqual(['fails', 'cannot-run', 'fails', 'kept']);
  const text = readFileSync(contract.file, 'utf8');
  expect(text).toMatch(
    /^# Warning: tidy cannot run, as no-such-formatter is not installed\n# Warning: An empty change passes/,
  );
  expect(parse(text).criteria[1]).toEqual({ id: 'tidy', says: 'It is tidy' });
});

test('a criterion that no work could satisfy cannot run, unlike one that fails for want of the work', async () => {
  const commands = [
    'node -e "if (true {"',
    'node --input-type=module -e "if (true {"',
    '/usr/bin/python3 -c "if ("',
    'node --tset',
    'npm run absent',
    `node --input-type=module -e "import { rank } from './src/logic.js'"`,
    `node -e "JSON.parse('{')"`,
    `/usr/bin/python3 -c "eval('2^^3')"`,
  ];
  const criteria = commands.map((run, at) => ({ id: `c${at}`, says: 'It works', run, failsBefore: true }));
  const { grill } = await game({ draft: () => ({ allow: ['src/**'], criteria }) });
  const { proofs } = await grill(IDEA, '--quick');
  expect(proofs.map(({ result }) => result)).toEqual([...Array(5).fill('cannot-run'), ...Array(3).fill('fails')]);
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
