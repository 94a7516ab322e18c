import type { Check } from '../check.ts';
import { WITNESS_RULES } from './rules.ts';

export const witnessCheck: Check = {
  id: 'witness',
  rules: WITNESS_RULES,
  // It asks a model, which `drill --seat` measures.
  drill: null,
  asksModel: true,
  async run(evidence) {
    const seat = evidence.models?.witness;
    return seat && (await import('./judge.ts')).judgeByWitness(evidence, seat);
  },
};
