import { OUTSIDE_TRIGGER } from '../../outside-triggers.ts';
import type { GuardRule } from '../rule.ts';
import { unreadable } from '../unreadable.ts';
import type { Call, OutsideRule } from './call.ts';
import { clientRule } from './database.ts';
import { resetRule } from './database-resets.ts';
import { callsElsewhere } from './elsewhere.ts';
import { forgeRule } from './forge.ts';
import { infrastructureRule } from './infrastructure.ts';
import { ownPatternRule } from './own-patterns.ts';
import { imageRule, packageRule } from './publish.ts';
import { remoteCopyRule, remoteDeletionRule } from './remote-files.ts';

const BUILT_IN: OutsideRule[] = [
  packageRule,
  imageRule,
  clientRule,
  resetRule,
  infrastructureRule,
  forgeRule,
  remoteCopyRule,
  remoteDeletionRule,
];
const DEEPEST_PLACE = 3;

/** Each rule reads the arguments in its own way, which is wasted on most steps of a line. */
const mayMatter = ({ place, words }: Call): boolean => place !== undefined || OUTSIDE_TRIGGER.test(words.join(' '));

function anywhere(depth: number): OutsideRule {
  return (call, context) => [
    ...(mayMatter(call) ? BUILT_IN.flatMap((rule) => rule(call, context)) : []),
    ...callsElsewhere(call).flatMap((inner) => {
      const why = `It goes through more than ${DEEPEST_PLACE} hosts and containers.`;
      const unread = inner.unread ?? (depth === 0 ? { text: inner.words.join(' '), why } : undefined);
      return unread ? unreadable(unread) : anywhere(depth - 1)(inner, context);
    }),
  ];
}

export const outsideRules: GuardRule[] = [anywhere(DEEPEST_PLACE), ownPatternRule];
