import { citeOutput } from '../core/citation.ts';
import { limits, megabytes } from '../core/limits.ts';
import type { LeftOut, Unknown } from '../core/verdict.ts';
import { duration } from '../core/words.ts';
import type { CommandRun, Obstacle } from '../services/sandbox/command-run.ts';
import { SETTINGS_FILE } from '../services/settings/settings.ts';

const CANNOT_START = [126, 127];
const NETWORK =
  /ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|ENOTCACHED|getaddrinfo|name resolution|network is unreachable|connection refused|could not resolve|dial tcp|offline|UnknownHost|fetch failed|couldn't connect|failed to connect/i;
const READ_ONLY = /EROFS|read-only file system/i;
const NOT_INSTALLED =
  /not found|no module named|cannot find (module|package)|could not be resolved|ModuleNotFoundError/i;

function explainObstacle(command: string, obstacle: Obstacle): Unknown {
  switch (obstacle.kind) {
    case 'timeout':
      return {
        reason: `\`${command}\` timed out after ${duration(obstacle.seconds)}.`,
        next: `If it needs longer, raise \`timeout\` in ${SETTINGS_FILE}.`,
      };
    case 'install-failed':
      return {
        reason: `The install command \`${obstacle.command}\` failed.`,
        next: `Fix it, or set \`install\` in ${SETTINGS_FILE}.`,
      };
    case 'outside-code':
      return {
        reason: `\`${command}\` loaded the project's code from ${obstacle.path}, not from the copy under test.`,
        next: 'Install the project with `pip install -e .`, or run with --fresh.',
      };
    case 'no-sandbox':
      return {
        reason: `There is no sandbox to run \`${command}\` in: ${obstacle.why}.`,
        next: `Install bubblewrap, or change \`sandbox\` in ${SETTINGS_FILE}.`,
      };
  }
}

/** The surroundings that most likely made a run fail, and the setting that fixes them. */
export function likelyCause(run: CommandRun): string | undefined {
  const text = [run.output, ...run.tests.flatMap(({ message }) => message ?? [])].join('\n');
  if (run.offline && NETWORK.test(text)) {
    return `The sandbox has no network, which is the likely cause. Download the dependencies first, or set \`sandbox: { network: true }\` in ${SETTINGS_FILE}.`;
  }
  if (run.sandboxed && READ_ONLY.test(text)) {
    return `The sandbox allows no writes outside the copy, which is the likely cause. List the folder under \`sandbox: { writable: [...] }\` in ${SETTINGS_FILE}.`;
  }
  return NOT_INSTALLED.test(text)
    ? 'A tool or dependency seems to be missing. Install it, or run with --fresh.'
    : undefined;
}

export function unanswered(run: CommandRun, reason: string, next?: string): Unknown {
  const network = run.offline
    ? ` If it needs the network or a local service, set \`sandbox: { network: true }\` in ${SETTINGS_FILE}.`
    : '';
  return {
    reason,
    next: next ?? likelyCause(run) ?? `Run \`${run.command}\` yourself and fix what stops it.${network}`,
    output: citeOutput(run.command, run.output, 'end').quote || undefined,
  };
}

/** Set when a run says nothing about its tree, whatever its exit code. */
export function obstacleIn(run: CommandRun, where: string = ''): Unknown | undefined {
  if (!run.obstacle) return undefined;
  const { reason, next } = explainObstacle(run.command, run.obstacle);
  return unanswered(run, `${where}${reason}`, next);
}

export function missingTool(run: CommandRun): Unknown | undefined {
  if (!CANNOT_START.includes(run.exitCode)) return undefined;
  return unanswered(
    run,
    `\`${run.command}\` needs a tool that is missing or cannot be run (exit ${run.exitCode}).`,
    'Install it, or run with --fresh.',
  );
}

export function outputLeftOut(run: CommandRun): LeftOut[] {
  return run.outputCut
    ? [
        {
          item: `the output of \`${run.command}\``,
          reason: `only the first ${megabytes(limits.outputBytes)} and the end were read`,
        },
      ]
    : [];
}
