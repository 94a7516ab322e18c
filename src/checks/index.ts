import type { Check } from './check.ts';
import { claimsCheck } from './claims/index.ts';
import { commandsCheck } from './commands/index.ts';
import { contractCheck } from './contract/index.ts';
import { outputsCheck } from './outputs/index.ts';
import { probeCheck } from './probe/index.ts';
import { reviewCheck } from './review/index.ts';
import { scopeCheck } from './scope/index.ts';
import { secretsCheck } from './secrets/index.ts';
import { settingsCheck } from './settings/index.ts';
import { tamperCheck } from './tamper/index.ts';
import { testsCheck } from './tests/index.ts';
import { witnessCheck } from './witness/index.ts';
import { workerReportCheck } from './worker-report/index.ts';

/** In running order. Secrets come first, so that what they find is masked in everything after. */
export const checks: readonly Check[] = [
  secretsCheck,
  settingsCheck,
  scopeCheck,
  testsCheck,
  claimsCheck,
  workerReportCheck,
  tamperCheck,
  commandsCheck,
  contractCheck,
  outputsCheck,
  probeCheck,
  witnessCheck,
  reviewCheck,
];
