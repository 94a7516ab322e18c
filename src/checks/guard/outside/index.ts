import type { GuardRule } from '../rule.ts';
import type { OutsideRule } from './call.ts';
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

function anywhere(depth: number): OutsideRule {
  return (call, scene) => [
    ...BUILT_IN.flatMap((rule) => rule(call, scene)),
    ...(depth > 0 ? callsElsewhere(call).flatMap((inner) => anywhere(depth - 1)(inner, scene)) : []),
  ];
}

export const outsideRules: GuardRule[] = [anywhere(DEEPEST_PLACE), ownPatternRule];
