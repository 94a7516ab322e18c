import type { Check } from '../check.ts';
import { OUTPUTS_RULES } from './rules.ts';

export const outputsCheck: Check = {
  id: 'outputs',
  rules: OUTPUTS_RULES,
  drill: async (context) => (await import('./drill.ts')).drill(context),
  needsNoChange: true,
  async run(evidence) {
    const outputs = evidence.contract?.outputs ?? [];
    return outputs.length === 0 ? undefined : (await import('./in-change.ts')).judgeInChange(evidence, outputs);
  },
};
