import { patternFinder, samplePaths } from '../../core/globs.ts';
import { count, listOf } from '../../core/words.ts';
import { isSignatureFile } from '../../services/approvals/approval.ts';
import type { Drill, DrillContext } from '../check.ts';
import { alarmsIn, caughtOrUnknown, expectCatch, expectSilence } from '../drill.ts';
import type { Drilled } from '../drilled.ts';

const ELSEWHERE = ['readback-drill', 'readback-drill/file.txt', '.readback-drill'];

const writing = (paths: string[]) => ({ edits: paths.map((path) => ({ path, text: 'readback drill\n' })) });

/** Each pattern gets a write: to a file that is there, or failing that to a new one. */
async function drillZone(
  context: DrillContext,
  colour: string,
  patterns: string[],
  paths: string[],
): Promise<Drilled[]> {
  const fault = `a write in the ${colour} zone`;
  const exceptions = patterns.filter((pattern) => pattern.startsWith('!'));
  const targets = patterns
    .filter((pattern) => !exceptions.includes(pattern))
    .map((pattern) => {
      const find = patternFinder([pattern, ...exceptions]);
      const existing = paths.find(find);
      return { pattern, isNew: !existing, path: existing ?? samplePaths(pattern).find(find) };
    });
  const drilled: Drilled[] = [];
  for (const { pattern, path } of targets) {
    const outcome = path === undefined ? undefined : await context.judge(writing([path]));
    if (!outcome) drilled.push({ fault, result: 'skipped', says: `Found no path that ${pattern} covers.` });
    else if (alarmsIn(outcome).length === 0) drilled.push(expectCatch(fault, outcome, `A write to ${path} passed.`));
  }
  const caught = targets.length - drilled.length;
  const empty = targets.filter(({ isNew, path }) => isNew && path).map(({ pattern }) => pattern);
  const remark = empty.length > 0 ? ` No file of the project lies in ${listOf(empty)} yet.` : '';
  const says = `A write was reported for ${count(caught, 'pattern')}.${remark}`;
  return caught > 0 ? [{ fault, result: 'caught', says }, ...drilled] : drilled;
}

export const drill: Drill = async (context) => {
  const { settings, contract, contractPath } = context.evidence;
  const red = [...settings.zones.red, ...(contract?.zones.red ?? [])];
  const yellow = [...settings.zones.yellow, ...(contract?.zones.yellow ?? [])];
  if (!contract?.allow && red.length + yellow.length === 0) return [];
  const paths = context.paths.filter((path) => path !== contractPath && !isSignatureFile(path));
  const allow = contract?.allow ? [...contract.allow, ...contract.mayChangeTests] : ['**'];
  const [isRed, isYellow, isAllowed] = [patternFinder(red), patternFinder(yellow), patternFinder(allow)];
  const candidates = [...ELSEWHERE, ...paths, ...allow.flatMap((pattern) => samplePaths(pattern.replace(/^!/, '')))];
  const unzoned = candidates.filter((path) => !isRed(path) && !isYellow(path));
  const green = unzoned.find(isAllowed);
  const drilled = [
    ...(green === undefined ? [] : expectSilence(await context.judge(writing([green])))),
    ...(await drillZone(context, 'red', red, paths)),
    ...(await drillZone(context, 'yellow', yellow, paths)),
  ];
  if (!contract?.allow) return drilled;
  const fault = 'a write outside `allow`';
  const outside = [...unzoned, ...candidates].find((path) => !isAllowed(path));
  const answer = outside === undefined ? undefined : caughtOrUnknown(fault, await context.judge(writing([outside])));
  const says = outside ? `A write to ${outside} passed.` : `The contract allows every path: ${listOf(allow)}.`;
  return [...drilled, answer ?? { fault, result: 'not-a-check', says }];
};
