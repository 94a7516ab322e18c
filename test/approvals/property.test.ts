import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { endingOf, settleAction } from '../../src/services/approvals/actions.ts';
import { endRequest, recordApproval, requestByCode } from '../../src/services/approvals/requests.ts';
import { Journal } from '../../src/services/journal/journal.ts';
import { tempFolder } from '../support/repo.ts';

const EXPIRES_SECONDS = 600;
const conversation = fc.constantFrom('one', 'one', 'one', 'two', '');
const event = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      is: fc.constant('attempt'),
      conversation,
      identity: fc.constantFrom('reset', 'reset', 'drop'),
    }),
  },
  { weight: 4, arbitrary: fc.record({ is: fc.constant('approve'), back: fc.nat(2) }) },
  fc.record({ is: fc.constant('revoke'), back: fc.nat(2) }),
  fc.record({ is: fc.constant('target'), state: fc.constantFrom('a', 'b', '', ' ', null, undefined) }),
  fc.record({ is: fc.constant('break'), conversation }),
  fc.record({ is: fc.constant('wait'), seconds: fc.constantFrom(1, 300, 599, 600, 90_000) }),
);

test('an action runs if and only if a fresh, unused yes was given to it, there, in that state', {
  tags: 'slow',
}, () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  let runs = 0;
  const holds = fc.property(fc.array(event, { minLength: 15, maxLength: 40 }), (events) => {
    const journal = new Journal(tempFolder());
    const [asked, brokenAt] = [[], {}];
    let state = 'a';
    journal.transaction(() => {
      for (const next of events) {
        vi.setSystemTime(Date.now() + (next.seconds ?? 0.001) * 1000);
        const chosen = asked.at(-1 - next.back);
        const entry = chosen && requestByCode(journal, chosen.code);
        if (next.is === 'target') state = next.state;
        if (next.is === 'break') brokenAt[next.conversation] = Date.now();
        if (next.is === 'approve' && entry && !endingOf(journal, entry)) {
          recordApproval(journal, entry.body, 'terminal');
          chosen.yesAt = Date.now();
        }
        if (next.is === 'revoke' && entry) {
          endRequest(journal, entry.body, 'revoked');
          chosen.isOver = true;
        }
        if (next.is !== 'attempt') continue;
        const hasBrokenSince = (time) => brokenAt[next.conversation] >= time;
        const own = asked.filter((one) => one.conversation === next.conversation && one.identity === next.identity);
        const isDue = own.some(
          (one) =>
            !one.isOver &&
            one.state === state &&
            Date.now() - one.yesAt < EXPIRES_SECONDS * 1000 &&
            !hasBrokenSince(one.time),
        );
        const settled = settleAction(journal, {
          asker: { agent: 'codex', conversation: next.conversation },
          identity: next.identity,
          action: {
            what: next.identity,
            folder: '/',
            reviews: [],
            losses: [{ rule: 'guard/any', says: 'loses', state }],
          },
          expiresSeconds: EXPIRES_SECONDS,
          hasBrokenSince,
        });
        expect(settled.is).toBe(isDue ? 'approved' : state?.trim() && next.conversation ? 'waiting' : 'unreadable');
        const open = settled.is === 'waiting' ? settled.request.code : undefined;
        for (const one of own) one.isOver ||= one.code !== open;
        if (open && !own.some(({ code }) => code === open))
          asked.push({ ...next, code: open, state, time: Date.now() });
        runs += Number(isDue);
      }
    });
    journal.close();
  });
  fc.assert(holds, { seed: 5, numRuns: 200 });
  expect(runs).toBeGreaterThan(30);
});
