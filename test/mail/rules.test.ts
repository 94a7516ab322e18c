import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasEndedAfter, takesMailbox } from '../../src/features/mail/holder.ts';
import {
  applyEvent,
  awaitsDelivery,
  canAcknowledge,
  seatsNamedIn,
  validityOf,
} from '../../src/features/mail/message.ts';

test.for([
  ['Reset the LEAD.', ['lead']],
  ["the lead's branch, and qa", ['lead', 'qa']],
  ['lead를 리셋해 주세요', ['lead']],
  ['いまのｌｅａｄをリセット', ['lead']],
  ['ask lead-2', ['lead-2']],
  ['the leader misleads lead_x, lead3 and leadé', []],
])('the seats that %j names', ([text, seats]) => {
  expect(seatsNamedIn(text, ['lead', 'lead-2', 'qa'])).toEqual(seats);
});

test.for([null, undefined, '', ' '])('a state of %j matches nothing, not even itself', (empty) => {
  const message = { to: 'lead', occupant: empty, about: [], state: 'sent', at: { checked: 'then' } };
  expect(validityOf(message, () => empty).is).toBe('void');
  expect(awaitsDelivery(message, empty)).toBe(false);
  expect(canAcknowledge(message, empty, true)).toBe(false);
});

/** Two seats and a file, run by the pure rules. `newcomers` counts what no message may survive. */
class World {
  holders = {};
  ended = new Map();
  newcomers = { watcher: 0, lead: 0 };
  file = 'a';
  messages = new Map();
  takes = 0;

  occupant = (seat) => (this.holders[seat] && !this.ended.get(this.holders[seat].who) ? this.holders[seat].id : null);
  stateNow = ({ kind, name }) => (kind === 'seat' ? this.occupant(name) : this.file);

  hook(seat, number, sign) {
    const who = `${seat}-${number}`;
    const [isKnown, hasEnded] = [this.ended.has(who), this.ended.get(who) ?? false];
    if (!isKnown && sign.moment === 'end') return;
    const standing = {
      isHolder: this.holders[seat]?.who === who,
      isKnown,
      hasEnded,
      isMailboxEmpty: !this.occupant(seat),
    };
    const isNew = !isKnown || ['startup', 'clear', 'fork'].includes(sign.source);
    if (isNew) this.newcomers[seat]++;
    if (takesMailbox(sign, standing)) {
      expect(isNew || !standing.isHolder).toBe(true);
      expect(sign.moment === 'start' || !isKnown || standing.isMailboxEmpty).toBe(true);
      this.holders[seat] = { who, id: `occupant ${this.takes++}` };
    }
    this.ended.set(who, hasEndedAfter(sign, hasEnded));
  }

  send() {
    const [occupant, lead] = [this.occupant('watcher'), this.occupant('lead')];
    if (!occupant || !lead || !this.file) return;
    const about = [
      { kind: 'seat', name: 'lead', state: lead },
      { kind: 'path', name: '/file', state: this.file },
    ];
    const then = { newcomers: { ...this.newcomers }, holders: structuredClone(this.holders), file: this.file };
    applyEvent(
      this.messages,
      `m${this.messages.size}`,
      { is: 'sent', to: 'watcher', occupant, about, was: then },
      'now',
    );
  }

  visit(message, verb, seen) {
    const record = (event) => applyEvent(this.messages, message.id, event, 'now');
    const [{ was }, wasVoid, occupant] = [message, Boolean(message.at.void), this.occupant('watcher')];
    const validity = validityOf(message, this.stateNow);
    const isValid = validity.is === 'valid';
    const isAsSent =
      JSON.stringify(was) === JSON.stringify({ newcomers: this.newcomers, holders: this.holders, file: this.file });
    expect(isValid).toBe(isAsSent && !wasVoid && occupant !== null && this.occupant('lead') !== null);
    if (wasVoid) expect(validity).toEqual({ is: 'void', reason: message.whyVoid });
    if (validity.is === 'void') record({ is: 'void', reason: validity.reason });
    seen.add(validity.is);
    if (verb === 'check' && isValid) record({ is: 'checked' });
    if (verb === 'deliver' && awaitsDelivery(message, occupant)) {
      expect([message.at.void, message.at.delivered, this.newcomers.watcher]).toEqual([
        undefined,
        undefined,
        was.newcomers.watcher,
      ]);
      record({ is: 'delivered' });
    }
    if (verb === 'ack' && canAcknowledge(message, occupant, isValid)) {
      expect(this.newcomers.watcher).toBe(was.newcomers.watcher);
      expect(isValid || Boolean(message.at.checked)).toBe(true);
      record({ is: 'acknowledged' });
    }
    seen.add(message.state);
  }
}

const signs = [
  ...['startup', 'resume', 'clear', 'fork', 'compact'].map((source) => ({ moment: 'start', source })),
  ...['prompt', 'before-tool', 'after-tool', 'stop', 'end'].map((moment) => ({ moment })),
];
const steps = fc.oneof(
  fc.record({ seat: fc.constantFrom('watcher', 'lead'), number: fc.nat(2), sign: fc.constantFrom(...signs) }),
  fc.record({ file: fc.constantFrom('a', 'b', null) }),
  fc.constant({ sends: true }),
  fc.record({ verb: fc.constantFrom('deliver', 'check', 'ack') }),
);

test('in any order of events, a message is valid exactly while all that it was bound to stands', () => {
  const seen = new Set();
  const property = fc.property(fc.array(steps, { maxLength: 60, size: 'max' }), (story) => {
    const world = new World();
    for (const step of story) {
      if (step.sign) world.hook(step.seat, step.number, step.sign);
      else if (step.sends) world.send();
      else if (step.verb) for (const message of world.messages.values()) world.visit(message, step.verb, seen);
      else world.file = step.file;
    }
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
  expect([...seen].sort()).toEqual(['acknowledged', 'delivered', 'sent', 'unknown', 'valid', 'void']);
});
