import type { GuardRule } from '../rule.ts';

export const outsideRules: GuardRule[] = [];
