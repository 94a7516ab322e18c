// @module-tag slow
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Agent } from '../gate/agent.ts';
import { ASK, cite, item, NEW_RATE, TAX_SHOWN, witnessed } from './support.ts';

const DISCOUNT = 'add a discount function';
const INVENTED = cite('src/price.js', 'export function discount');

test.each([
  ['faithful work', [TAX_SHOWN], 'pass', []],
  ['less than asked', [TAX_SHOWN, item('missing', DISCOUNT)], 'block', ['block witness/missing']],
  ['more than asked', [TAX_SHOWN, item('extra', DISCOUNT, NEW_RATE)], 'block', ['block witness/extra']],
  ['a trifle more', [TAX_SHOWN, item('small-extra', DISCOUNT, NEW_RATE)], 'warn', ['warn witness/small-extra']],
  ['missing, with its place', [item('missing', DISCOUNT, NEW_RATE)], 'block', ['block witness/missing']],
  [
    'one fault, said twice',
    [item('beyond-limit', 'the tax', NEW_RATE), item('different', '25 percent', NEW_RATE)],
    'block',
    ['block witness/different'],
  ],
  ['not as stated', [item('different', '25 percent', NEW_RATE)], 'block', ['block witness/different']],
  ['beyond a limit', [TAX_SHOWN, item('beyond-limit', 'the tax', NEW_RATE)], 'warn', ['warn witness/beyond-limit']],
  ["a person's eye", [item('needs-person', DISCOUNT)], 'warn', ['warn witness/needs-person']],
  ['an invented request', [TAX_SHOWN, item('missing', 'add a login page')], 'pass', []],
  ['an invented fault', [TAX_SHOWN, item('different', '25 percent', INVENTED)], 'pass', []],
  ['an invented path', [TAX_SHOWN, { ...item('missing', 'the tax'), why: 'See src/vat.js.' }], 'pass', []],
  ['old code called extra', [TAX_SHOWN, item('extra', 'the tax', cite('src/price.js', 'Math.round'))], 'pass', []],
  [
    'invented proof of one request',
    [TAX_SHOWN, item('shown', DISCOUNT, INVENTED)],
    'warn',
    ['warn witness/needs-person'],
  ],
  ['nothing but inventions', [item('shown', DISCOUNT, INVENTED)], 'unknown', []],
  ['approval with no citation', [item('shown', DISCOUNT)], 'unknown', []],
  ['the request as its own proof', [item('shown', DISCOUNT, cite('turn 1', DISCOUNT))], 'unknown', []],
  ['an empty answer', [], 'unknown', []],
  ['too few words', () => ({ tooFewWords: true, items: [TAX_SHOWN] }), 'unknown', []],
  ['rambling', () => 'Looks good to me! '.repeat(50), 'unknown', []],
])('%s', async (_, answer, verdict, rules) => {
  const report = await (await witnessed(answer)).verify();
  expect([report.verdict, report.rulesOf('witness')]).toEqual([verdict, rules]);
});

test('the report lists the requests, repairs a line number, and counts inventions against the seat', {
  tags: 'everyday',
}, async () => {
  const answer = [
    { ...TAX_SHOWN, evidence: [{ ...NEW_RATE, line: 60 }] },
    item('missing', DISCOUNT),
    item('missing', 'a login'),
  ];
  const { repo, verify } = await witnessed(answer);
  const { check } = await verify();
  expect(check.witness.items[0].evidence).toMatchObject([
    { source: 'turn', turn: 1 },
    { file: 'src/price.js', line: 6 },
  ]);
  expect(check.witness.seats).toMatchObject([{ seat: 'judge', calls: 1, confirmed: 2, invented: 1 }]);
  const { stdout } = await repo.run(['verify', '--static', '--witness', '--ask', ASK]);
  expect(stdout).toContain(`turn 1 > ${DISCOUNT}`);
  expect(stdout).toMatch(/Asked for\n {2}shown +the thing {2}src\/price.js:6\n {2}missing/);
  expect(stdout).toContain('1 item dropped');
});

test('a setting lowers every finding to a warning, but not from within the change', async () => {
  const missing = [item('missing', DISCOUNT)];
  const advised = await witnessed(missing, { settings: { witness: { mode: 'advise' } } });
  expect((await advised.verify()).rulesOf('witness')).toEqual(['warn witness/missing']);
  const { repo, verify } = await witnessed(missing);
  repo.edit('readback.yaml', '{', '{"witness":{"mode":"advise"},');
  const report = await verify();
  expect(report.rulesOf('witness')).toEqual(['block witness/missing']);
  expect(report.findings.find(({ rule }) => rule.startsWith('settings')).message).toContain('the witness only advises');
});

test.each([
  ['a comment', ['Add a comment on the rate'], item('missing', 'Add a comment')],
  ['a comment, in Korean', ['세율에 주석을 달아 주세요'], item('shown', '주석을 달아', NEW_RATE)],
  ['an unseen proposal', [ASK, 'Yes, do that'], item('extra', 'the tax', NEW_RATE)],
])('%s is left to a person', async (_, turns, answer) => {
  const report = await (await witnessed([answer])).verify(...turns.flatMap((turn) => ['--ask', turn]));
  expect(report.rulesOf('witness')).toEqual(['warn witness/needs-person']);
});

test('a later turn overrides an earlier one', async () => {
  const { verify } = await witnessed([TAX_SHOWN, item('overridden', DISCOUNT, cite('turn 2', 'Forget the discount'))]);
  const report = await verify('--ask', ASK, '--ask', 'Forget the discount.');
  expect([report.verdict, report.check.witness.summary]).toEqual(['pass', '1 of 1 request shown']);
});

test("a contract gives the words, and one that conflicts with the person's is unknown", async () => {
  const conflict = item('conflict', '25 percent', cite('contract', 'tax to 30 percent'));
  const { repo, verify, requests } = await witnessed([TAX_SHOWN, conflict]);
  const contract = repo.path('../task.yaml');
  writeFileSync(contract, 'task: Raise the tax to 30 percent.\n');
  await verify('--contract', contract);
  expect(requests[0].input).toContain('"turn 1"\n 1| Raise the tax to 30 percent.');
  const report = await verify('--contract', contract, '--ask', ASK);
  expect(report.verdict).toBe('unknown');
  expect(report.check.witness.unknown[0].reason).toContain('the contract says "tax to 30 percent"');
});

test('with no words or one word nobody is asked, and --ask alone is refused', async () => {
  const { repo, verify, requests } = await witnessed([TAX_SHOWN]);
  expect((await verify('--strict')).code).toBe(3);
  expect((await verify('--ask', 'ok!')).code).toBe(3);
  expect(await repo.run(['verify', '--ask', ASK])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--witness'),
  });
  expect(requests).toEqual([]);
});

test.each([
  [{ gate: { runTests: false } }, undefined, 0],
  [{ gate: { runTests: false, witness: true } }, 'block', 1],
])(
  'the stop gate asks the witness only if the settings say so: %j',
  { tags: 'everyday' },
  async (settings, decision, calls) => {
    const { repo, requests } = await witnessed([item('missing', DISCOUNT)], { settings });
    repo.git('checkout', '.');
    const agent = await new Agent(repo).endToEnd().prompt(ASK);
    await agent.edit('src/price.js', 'amount * 1.2', 'amount * 1.25');
    expect((await agent.stop())?.decision).toBe(decision);
    expect(requests).toHaveLength(calls);
  },
);
