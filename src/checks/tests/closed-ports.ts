import type { Unknown } from '../../core/verdict.ts';
import { listOf } from '../../core/words.ts';
import { listeningPorts } from '../../platform/sandbox/listening-ports.ts';
import { openPorts, SETTINGS_FILE } from '../../services/settings/settings.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import { nameOf } from './results.ts';
import type { SuiteRuns, TestRun } from './suite-runs.ts';

export interface ClosedPorts {
  unknown: Unknown;
  /** The ids of the tests that end differently once something answers there. */
  shutOut: Set<string>;
}

const endOf = (test: TestResult | undefined): string => `${test?.status} ${test?.message?.replace(/\d+/g, '0')}`;

/** Whether tests that fail or skip were kept from a service that runs on this machine. */
export async function findClosedPorts(suiteRuns: SuiteRuns, head: TestRun): Promise<ClosedPorts | undefined> {
  const suspects = [...head.byId].filter(([, { status }]) => status !== 'passed');
  if (!head.wasRefused || (suspects.length === 0 && head.exitCode === 0)) return undefined;
  const { settings, change } = suiteRuns.evidence;
  const open = openPorts(settings);
  const watchPorts = listeningPorts().filter((port) => !open.includes(port));
  if (watchPorts.length === 0) return undefined;
  const files = suspects.map(([, { file }]) => file);
  const focus =
    files.length > 0 && files.every((file) => file !== undefined) ? { files: [...new Set(files)] } : undefined;
  const watched = await suiteRuns.run(change.tree, 'Looking for services that the tests need', { focus, watchPorts });
  const tried = watched.triedPorts;
  if (!tried) return undefined;
  const shutOut = suspects.filter(([id, test]) => endOf(test) !== endOf(watched.byId.get(id)));
  const names = shutOut.length > 0 ? ` (${listOf(shutOut.map(([, test]) => `"${nameOf(test)}"`))})` : '';
  const ports = `${tried.length > 1 ? 'ports' : 'port'} ${listOf(tried.map(String), tried.length)}`;
  return {
    shutOut: new Set(shutOut.map(([id]) => id)),
    unknown: {
      reason: `Tests that fail or skip${names} tried to reach ${ports} of this machine, which the sandbox keeps closed.`,
      next: `If they may use what runs there, set \`sandbox: { ports: [${[...open, ...tried].join(', ')}] }\` in ${SETTINGS_FILE}.`,
    },
  };
}
