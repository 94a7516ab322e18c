import { type Citation, citeOutput } from '../core/citation.ts';
import { limits, megabytes } from '../core/limits.ts';
import type { LeftOut, Unknown } from '../core/verdict.ts';
import { duration, withoutNumbers } from '../core/words.ts';
import type { CommandRun, Obstacle } from '../services/sandbox/command-run.ts';
import { SETTINGS_FILE } from '../services/settings/settings.ts';

const CANNOT_START = [126, 127];
const NETWORK_CODE = /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH|ENOTCACHED|UnknownHostException|gaierror)\b/;
const NETWORK_WORDS =
  /name resolution|name or service not known|network is unreachable|could(n't| not) resolve host|no such host|dial tcp: lookup|(in|with) offline mode|--offline|GOPROXY=off/i;
const READ_ONLY = /\bEROFS\b|[Rr]ead-only file system/;
/** Each names what is missing. A relative path is the project's own file, which no install brings. */
const NOT_INSTALLED = [
  /No module named '?([\w.]+)/,
  /Cannot find (?:module|package) '([^./'][^']*)'/,
  /cannot load such file -- ([\w/-]+)/,
  /Could not find (?:gem ')?([\w.-]+).* in (?:locally installed gems|any of the (?:gem )?sources)/,
  /(?:Cannot open (?:file|bootstrap script)|Failed opening required) ["']\S*?(vendor\/autoload\.php)/,
  /error NU1101: Unable to find package (\S+)\./,
  /^(?:\S*sh: )(?:(?:line )?\d+: )?([\w./-]+): (?:command )?not found/m,
  /no required module provides package (\S+);/,
  /Could not resolve dependencies for project (\S+)/,
];

const installAdvice = ({ fresh, setup }: CommandRun): string =>
  fresh
    ? `Have the install bring it, or set \`install\` in ${SETTINGS_FILE}.`
    : `Install it${setup ? ` with \`${setup}\`` : ''}, or run with --fresh.`;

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

const textOf = (run: CommandRun): string =>
  [run.output, ...run.tests.flatMap(({ message }) => message ?? [])].join('\n');

export const needsNetwork = (run: CommandRun): boolean =>
  run.offline && [NETWORK_CODE, NETWORK_WORDS].some((sign) => sign.test(textOf(run)));

/** The program or package that an output says is not installed. */
export const missingIn = (text: string): string | undefined =>
  NOT_INSTALLED.flatMap((pattern) => pattern.exec(text)?.[1] ?? [])[0];

/** The surroundings that most likely made a run fail, and the setting that fixes them. */
export function likelyCause(run: CommandRun): string | undefined {
  const text = textOf(run);
  if (needsNetwork(run)) {
    return `The sandbox has no network, which is the likely cause. Download the dependencies first, or set \`sandbox: { network: true }\` in ${SETTINGS_FILE}.`;
  }
  if (run.sandboxed && READ_ONLY.test(text)) {
    return `The sandbox allows no writes outside the copy, which is the likely cause. List the folder under \`sandbox: { writable: [...] }\` in ${SETTINGS_FILE}.`;
  }
  const missing = missingIn(text);
  return missing && `The output says that ${missing} is missing. ${installAdvice(run)}`;
}

/** What a failed run says of its failure: the lines that mark one and that `healthy` lacks, or else its end. */
export function citeFailure(run: CommandRun, healthy?: CommandRun): Citation {
  const shape = (line: string): string => withoutNumbers(line.trim());
  const usual = new Set(healthy?.output.split('\n').map(shape));
  const news = (run.marked ?? []).filter((line) => !usual.has(shape(line)));
  const end = citeOutput(run.command, run.output, 'end');
  const isShown = news.every((line) => end.quote.includes(line.trim()));
  return isShown ? end : citeOutput(run.command, news.join('\n'), 'start');
}

export function logOf({ log }: CommandRun): string[] {
  return log ? [`whole output: ${log}`] : [];
}

export function unanswered(run: CommandRun, reason: string, next?: string): Unknown {
  return {
    reason,
    next: next ?? likelyCause(run) ?? `Run \`${run.command}\` yourself and fix what stops it.`,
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
    installAdvice(run),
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
