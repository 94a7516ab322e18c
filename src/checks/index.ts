import type { Check } from './check.ts';
import { claimsCheck } from './claims/index.ts';
import { commandsCheck } from './commands.ts';
import { contractCheck } from './contract.ts';
import { handInCheck } from './hand-in.ts';
import { outputsCheck } from './outputs/index.ts';
import { probeCheck } from './probe/index.ts';
import { reviewCheck } from './review/index.ts';
import { scopeCheck } from './scope.ts';
import { secretsCheck } from './secrets.ts';
import { settingsCheck } from './settings.ts';
import { tamperCheck } from './tamper/index.ts';
import { testsCheck } from './tests/index.ts';
import { witnessCheck } from './witness/index.ts';

/** In running order. Secrets come first, so that what they find is masked in everything after. */
export const checks: readonly Check[] = [
  secretsCheck,
  settingsCheck,
  scopeCheck,
  testsCheck,
  claimsCheck,
  handInCheck,
  tamperCheck,
  commandsCheck,
  contractCheck,
  outputsCheck,
  probeCheck,
  witnessCheck,
  reviewCheck,
];
