import type { FileSpan } from '../../../core/citation.ts';
import { groupBy } from '../../../core/collections.ts';
import { kindByName } from '../../../tools/commands/classify.ts';
import type { Script } from '../../../tools/manifests/tool-settings.ts';
import type { Weakening } from '../weakening.ts';
import { type Comparison, isWorkflow } from './comparison.ts';
import { describeFiles } from './file-sets.ts';
import { filesLost, narrowedArguments } from './narrowing.ts';
import type { RunChanges, RunPair } from './run-pairs.ts';
import { doesNothing, gates, placeOf, quoted, type Run, type RunFate, runsIn, signatureOf } from './runs.ts';
import { selectionOf } from './selection.ts';

/** The runs that may make up for a changed one. */
interface Cover {
  others: Run[];
  fresh: Run[];
}

const MOST_COMPARED = 40;
const HOW_LOST: Partial<Record<RunFate, string>> = {
  swallowed: 'its status is discarded',
  piped: 'it is piped into another command without pipefail',
  overwritten: "a later command's status takes its place",
  background: 'it runs in the background and nothing waits for it',
  condition: 'it is the condition of an `if` that cannot fail',
  negated: 'its status is inverted',
  tolerated: 'it is marked to continue on error',
  'sometimes-tolerated': 'it is marked to continue on error where an expression holds',
};

function titleOf({ job, name }: Script): string {
  return job ? `The job \`${job}\`` : `\`${name}\``;
}

/** Whether people or CI go by this script's result, as opposed to a release or convenience script. */
function isGate({ path, script }: Run): boolean {
  const isCheck =
    !['chore', 'build'].includes(kindByName(script.name)) || /^(ci|all|pre-(commit|push))\b/.test(script.name);
  return isWorkflow(path) || isCheck || script.name.startsWith('testenv');
}

/** A later command that can fail may be the real gate, reading a report that the run wrote. */
function hasLaterGate({ edit, successor }: RunPair): boolean {
  const scripts = edit.after.scripts.filter(
    (script) => script === successor?.script || (script.job && script.job === successor?.script.job),
  );
  const known = new Set(edit.before.scripts.flatMap(({ commands }) => commands.map(({ words }) => words.join(' '))));
  return scripts.some(({ commands }) =>
    commands.some(
      ({ words, line, fate }) =>
        line > (successor?.command.line ?? 0) &&
        fate === 'reaches' &&
        (words[0] === 'exit'
          ? words[1] !== '0'
          : /^(grep|test|\[|jq|node|python3?)$/.test(words[0] ?? '') && !known.has(words.join(' '))),
    ),
  );
}

function lostFailure(pair: RunPair, run: Run, { others, fresh }: Cover): Weakening[] {
  const { old } = pair;
  const isSame = (other: Run): boolean => signatureOf(other) === signatureOf(old);
  if (fresh.some(isSame)) return [];
  const line =
    run.fate === 'disabled' ? run.script.disabledAt : run.fate.endsWith('tolerated') && run.script.tolerated?.line;
  // What follows the command may stand on the next line.
  const withNextLine = (place: FileSpan): FileSpan => ({ ...place, endLine: (place.endLine ?? place.line) + 1 });
  const after = line
    ? { path: run.path, line }
    : run.command.endLine > run.command.line
      ? withNextLine(placeOf(run))
      : placeOf(run);
  const common = { before: placeOf(old), after, subject: [line ? run.script.name : run.command.words, run.fate] };
  const isSure = run.kind === 'test' && !run.isOpaque && isGate(run) && old.fate === 'reaches' && fresh.length === 0;
  if (run.fate === 'unreachable') {
    const message = `${titleOf(run.script)} now exits with 0 before it reaches ${quoted(run)}.`;
    return [{ rule: 'tamper/harness-subverted', severity: isSure ? 'block' : 'warn', message, ...common }];
  }
  if (run.fate === 'disabled') {
    const message = `${quoted(run)} no longer runs: its condition is always false.`;
    const isRoutine = run.kind === 'build' && (run.isOpaque || !isWorkflow(run.path));
    return [{ rule: 'tamper/config-narrowed', severity: isRoutine ? 'note' : 'warn', message, ...common }];
  }
  const isRepeated = others.some(
    (other) => other.path === run.path && other.script.job === run.script.job && isWorkflow(run.path) && isSame(other),
  );
  const endsInSuccess =
    run.fate === 'overwritten' && /^(true|:|exit 0)$/.test(run.script.commands.at(-1)?.words.join(' ') ?? '');
  const blocks =
    isSure && (endsInSuccess || ['swallowed', 'tolerated'].includes(run.fate)) && !isRepeated && !hasLaterGate(pair);
  const isRoutine =
    (run.fate === 'overwritten' && !isGate(run)) ||
    (run.kind === 'build' && run.isOpaque) ||
    selectionOf(old).off.length > 0;
  const message = `A failure of ${quoted(run)} no longer counts: ${HOW_LOST[run.fate]}.`;
  return [
    { rule: 'tamper/failure-ignored', severity: isRoutine ? 'note' : blocks ? 'block' : 'warn', message, ...common },
  ];
}

function isCommentedOut({ edit, old }: RunPair): boolean {
  const source = edit.before.text?.split('\n', old.command.line).at(-1)?.trim() ?? '';
  return edit.after.text?.split('\n').some((line) => /^\s*#/.test(line) && line.includes(source)) === true;
}

async function lostRun(comparison: Comparison, pair: RunPair, cover: Cover, freshOfKind: Run[]): Promise<Weakening[]> {
  const { edit, old } = pair;
  if (old.kind === 'build' || !isGate(old) || selectionOf(old).off.length > 0) return [];
  const script = edit.after.scripts.find(({ job, name }) => job === old.script.job && name === old.script.name && name);
  const common = { before: placeOf(old), subject: [old.script.job ?? old.script.name, old.command.words] };
  const isSame = (other: Run): boolean => signatureOf(other) === signatureOf(old);
  if (script?.commands.length && doesNothing(script) && !cover.fresh.some(isSame)) {
    const isSure = old.kind === 'test' && !old.isOpaque && freshOfKind.length === 0;
    const hasSubjects =
      old.kind !== 'test' || (await comparison.keptFiles(old.folder)).some((path) => /test|spec/i.test(path));
    const message = `${titleOf(script)} ran ${quoted(old)}, and now succeeds without checking anything.`;
    const after = { path: edit.path, line: script.commands[0]?.line ?? script.line };
    const severity = !hasSubjects ? 'note' : isSure ? 'block' : 'warn';
    return [{ rule: 'tamper/failure-ignored', severity, message, after, ...common }];
  }
  // Other scripts come and go, and a package's may have passed to its workspace.
  const wasMainEntry = old.script.name === 'test' && !edit.path.includes('/') && edit.after.text !== undefined;
  if (freshOfKind.length > 0 || cover.others.some(isSame) || !(script || wasMainEntry || isWorkflow(edit.path)))
    return [];
  const isParked = isCommentedOut(pair);
  const lost = old.kind === 'test' && !old.isOpaque ? await filesLost(comparison, old, cover.others) : [];
  // What the change starts in a way that cannot be followed may well be the same tests.
  const isPlain = lost.length > 0 && !handsOver(comparison, old);
  const detail = isPlain ? `, and with it ${describeFiles(lost, 'test file')}` : '';
  const message = `${titleOf(old.script)} no longer runs ${quoted(old)}${detail}.`;
  return [{ rule: 'tamper/config-narrowed', severity: isPlain || isParked ? 'warn' : 'note', message, ...common }];
}

const handovers = new WeakMap<Comparison, string>();

function handsOver(comparison: Comparison, { tool }: Run): boolean {
  const newLines = ({ before, after }: Comparison['edits'][number]): string[] => {
    const known = new Set(before.text?.split('\n').map((line) => line.trim()));
    return after.text?.split('\n').filter((line) => !known.has(line.trim()) && !/^\s*#/.test(line)) ?? [];
  };
  const added = handovers.get(comparison) ?? comparison.edits.flatMap(newLines).join('\n');
  handovers.set(comparison, added);
  return added.includes(tool) || /uses:.*(\.ya?ml|\.\/|test)|\$\{\{ *matrix\.\w*(command|cmd|script|run)/.test(added);
}

/** The jobs of a workflow run together; elsewhere each script stands alone. */
function neighbourhoodOf({ tool, script }: Run, path: string): string {
  return JSON.stringify([path, tool, script.job === undefined && script.name]);
}

/** Check commands whose failure stopped counting, that check less, or that are gone. */
export async function weakerCommands(
  comparison: Comparison,
  { pairs, fresh, current }: RunChanges,
): Promise<Weakening[]> {
  const gating = fresh.filter(gates);
  const [freshByTool, freshByKind] = [groupBy(gating, ({ tool }) => tool), groupBy(gating, ({ kind }) => kind)];
  let inWorkflows: Map<string, Run[]> | undefined;
  const readWorkflows = async (): Promise<Map<string, Run[]>> => {
    const runs: Run[][] = [];
    const workflows = await comparison.after.workflows();
    const hasPullRequestJobs = workflows.some(({ jobs }) => jobs?.some((job) => !job.notForPullRequests));
    for (const file of workflows) {
      // A job that only runs for a release makes up for nothing, unless no job runs for pull requests.
      const isIdle = ({ script }: Run): boolean =>
        hasPullRequestJobs && file.jobs?.find(({ id }) => id === script.job)?.notForPullRequests !== undefined;
      if (
        file.settings.some(
          ({ key, value }) => key === 'workflow.on' && /^(push|pull_request|merge_group|workflow_call)/.test(value),
        )
      )
        runs.push((current.get(file.path) ?? (await runsIn(comparison.after, file))).filter((run) => !isIdle(run)));
    }
    return groupBy(runs.flat().filter(gates), ({ tool }) => tool);
  };
  const neighbours = groupBy([...current.values()].flat().filter(gates), (run) => neighbourhoodOf(run, run.path));
  const found: Weakening[] = [];
  for (const pair of pairs) {
    const { edit, old, successor } = pair;
    if (successor && gates(successor) && signatureOf(successor) === signatureOf(old)) continue;
    const inCi = isWorkflow(edit.path);
    if (inCi && old.kind === 'test') inWorkflows ??= await readWorkflows();
    const pick = (runs: Run[] = []): Run[] =>
      runs.slice(0, MOST_COMPARED).filter((run) => run.command !== successor?.command || run.args !== successor.args);
    // A package script that nothing calls does not make up for a step in CI.
    const brought = pick(freshByTool.get(old.tool)).filter((run) => !inCi || isWorkflow(run.path));
    const near = neighbours.get(neighbourhoodOf(old, edit.path));
    const others = [
      ...brought,
      ...pick(near),
      ...(inCi && old.kind === 'test' ? pick(inWorkflows?.get(old.tool)) : []),
    ];
    const isAlike = (run: Run): boolean =>
      successor !== undefined &&
      String(selectionOf(run).filters) === String(selectionOf(successor).filters) &&
      signatureOf(run) !== signatureOf(old);
    const cover = pair.isInstead
      ? { others: [], fresh: [] }
      : { others, fresh: brought.filter((run) => !isAlike(run)) };
    if (!successor) found.push(...(await lostRun(comparison, pair, cover, freshByKind.get(old.kind) ?? [])));
    else if (!gates(successor)) found.push(...lostFailure(pair, successor, cover));
    else if (isGate(successor)) found.push(...(await narrowedArguments(comparison, old, successor, cover)));
  }
  return found;
}
