import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAnswer } from '../../src/features/grill/protocol/answers.ts';
import { OUTCOMES, RISKS } from '../../src/features/grill/protocol/debate.ts';
import {
  checkAccount,
  isGrave,
  isMinor,
  rulingOn,
  toAccountFor,
  undefended,
} from '../../src/features/grill/protocol/objections.ts';
import { advance, nextStep, replay } from '../../src/features/grill/protocol/protocol.ts';
import { resultOf } from '../../src/features/grill/protocol/result.ts';

const plan = (design) => ({ design, files: [], risks: [], behaviour: [] });
const citation = { source: 'proposal', quote: 'quoted' };

/** An event that fits the step, with every choice that a model or a person could make taken from `roll`. */
function eventFor(step, debate, roll) {
  const pick = (items) => items[roll(items.length)];
  const round = debate.rounds.at(-1);
  if (roll(12) === 0) return { type: 'failure', reason: 'down' };
  if (step.type === 'ask')
    return (
      readAnswer(
        step,
        roll(150) === 0 ? 'kill' : pick(['', '', '', '', '', '', '3', 'why?', 'too slow', 'it is far too slow for us']),
      ) ?? readAnswer(step, '1')
    );
  if (step.type === 'decide')
    return readAnswer(step, pick(['accept', 'kill', ...(step.mayExtend ? ['extend', 'extend'] : [])]));
  const parts = {
    dossier: () => ({ dossier: {} }),
    propose: () => ({ plan: plan('first') }),
    attack() {
      const attacks = Array.from({ length: pick([0, 0, 1, 2]) }, (_, index) => ({
        id: `A${round.number}.${index + 1}`,
        by: 'advocate',
        severity: pick(RISKS),
        says: '',
        citations: [citation],
        rules: pick([[], [], ['C1']]),
      }));
      const earlier = debate.rounds.flatMap(({ advocate }) => advocate?.attacks ?? []);
      const repeats = earlier.filter(() => roll(8) === 0).map(({ id }) => ({ of: id, says: '' }));
      return { attacks, repeats, invalid: [], hasAnswered: attacks.length > 0 || roll(4) > 0 };
    },
    defend: () => ({
      defences: undefended(debate.rounds)
        .filter(() => roll(3))
        .map(({ id }) => ({ id, says: '' })),
    }),
    reply: () => ({ says: 'because', citations: [] }),
    synthesize: () =>
      checkAccount(debate, round.plan, {
        kills: roll(40) === 0,
        plan: plan(pick(['first', 'second', 'second'])),
        reasons: [],
        rejected: [],
        lessons: [],
        dispositions: toAccountFor(debate)
          .filter(() => roll(8))
          .map(({ id }) => ({ id, outcome: pick(OUTCOMES), citations: pick([[], [citation]]) })),
      }),
    draft: () => ({ draft: {} }),
    prove: () => ({ proofs: [{ result: pick(['fails', 'holds', 'cannot-run']) }] }),
    try: () => ({ trial: { result: pick(['passes', 'fails']), change: pick([{}, undefined]) } }),
  };
  return { type: step.type, ...parts[step.type]() };
}

const grillings = fc
  .tuple(fc.integer({ min: 0, max: 9 }), fc.infiniteStream(fc.noBias(fc.nat(1_000_000))))
  .map(([mode, dice]) => {
    const debate = replay(mode === 0, []);
    const events = [];
    const steps = [];
    for (let step = nextStep(debate); step.type !== 'end' && events.length < 1000; step = nextStep(debate)) {
      steps.push(step);
      events.push(eventFor(step, debate, (sides) => dice.next().value % sides));
      advance(debate, events.at(-1));
    }
    return { debate, events, steps, ending: nextStep(debate).ending };
  });
const SEEDED = { seed: 7, numRuns: 400 };
const always = (holds) =>
  fc.assert(
    fc.property(grillings, (grilling) => void holds(grilling)),
    SEEDED,
  );

test('the sample reaches every ending, and the last round', () => {
  const sample = fc.sample(grillings, SEEDED);
  expect(new Set(sample.map(({ ending }) => ending))).toEqual(
    new Set(['equilibrium', 'limit', 'single-pass', 'killed-by-person', 'killed-by-synthesizer']),
  );
  expect(Math.max(...sample.map(({ debate }) => debate.rounds.length))).toBe(7);
});

test('steps come in the fixed order, after the dossier, and only a plan that lives gets a contract', () =>
  always(({ events, ending, debate }) => {
    const order = events
      .filter(({ type }) => type !== 'failure')
      .map(({ type }) => `${type} `)
      .join('');
    const person = debate.isQuick ? '' : '((ask reply )*ask ){1,2}';
    const round = `propose attack (defend ){0,2}${person}(synthesize ){1,2}(decide )?`;
    const end = { 'killed-by-person': '(propose attack (defend )*(ask |reply )*)?kill ', 'killed-by-synthesizer': '' };
    expect(order).toMatch(
      new RegExp(`^dossier (${round})*${end[ending] ?? '(draft prove (try )?){0,2}draft prove try '}$`),
    );
  }));

test('equilibrium needs two rounds, an advocate who answered, only minor attacks, no concern and nothing grave open', () =>
  always(({ debate, ending }) => {
    if (ending !== 'equilibrium') return;
    expect(debate.rounds.length).toBeGreaterThanOrEqual(2);
    expect(debate.rounds.at(-1)).toMatchObject({ advocate: { hasAnswered: true }, concerns: [] });
    expect(debate.rounds.at(-1).advocate.attacks.every(isMinor)).toBe(true);
    const result = resultOf('id', 'idea', debate, ending);
    const said = debate.rounds.at(-1).syntheses.at(-1).dispositions;
    const isAnswered = ({ id }) =>
      rulingOn(debate.rounds, id) === 'waives' || said.some((one) => one.id === id && one.outcome === 'rebutted');
    const left = [...result.survivingObjections, ...result.acceptedRisks];
    expect(left.filter((one) => isGrave(one) && !isAnswered(one))).toEqual([]);
    expect(result.plan).toEqual(debate.rounds.at(-1).plan);
  }));

test('only the person goes past five rounds, or ends at the limit', () =>
  always(({ debate: { rounds }, ending }) => {
    expect(rounds.length > 5).toBe(rounds[4]?.choice === 'extend');
    expect(ending === 'limit').toBe(rounds.at(-1).choice === 'accept');
    if (ending === 'limit') expect([5, 7]).toContain(rounds.length);
  }));

test('no attack or concern is lost: it is met, or it stands in the result', () =>
  always(({ debate, ending }) => {
    const { acceptedRisks, survivingObjections } = resultOf('id', 'idea', debate, ending);
    const met = debate.rounds
      .flatMap(({ syntheses }) => syntheses.at(-1)?.dispositions ?? [])
      .filter(({ outcome }) => /revised|rebutted/.test(outcome));
    const raised = debate.rounds.flatMap(({ advocate, concerns }) => [...(advocate?.attacks ?? []), ...concerns]);
    const ids = (items) => items.map(({ id }) => id).sort();
    expect([...new Set(ids([...met, ...acceptedRisks, ...survivingObjections]))]).toEqual(ids(raised));
    expect(met.filter(({ outcome, citations }) => outcome === 'rebutted' && citations.length === 0)).toEqual([]);
  }));

test('a grilling that is stopped anywhere goes on with the same step, and takes no other', () =>
  always(({ debate, events, steps }) => {
    for (const at of [0, events.length >> 1, events.length - 1]) {
      const resumed = replay(debate.isQuick, JSON.parse(JSON.stringify(events.slice(0, at))));
      expect(nextStep(resumed)).toEqual(steps[at]);
      const other = events.find(({ type }) => ![steps[at].type, 'failure', 'kill'].includes(type));
      expect(() => advance(resumed, other)).toThrow('was due');
    }
  }));

test('at the last round there is no extending', () => {
  expect(readAnswer({ type: 'decide', mayExtend: false }, 'extend')).toBeUndefined();
});
