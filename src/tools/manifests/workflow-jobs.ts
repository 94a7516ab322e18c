import { holdsForPullRequest } from './conditions.ts';
import { textsOf, type Value, valueAt } from './syntax/value.ts';
import type { Job } from './tool-settings.ts';

const FOR_PULL_REQUESTS = ['pull_request', 'pull_request_target', 'merge_group', 'workflow_call'];
const ANY_BRANCH = /^\*\*?$/;

/** The trigger by which a pull request starts the workflow. A push counts where every branch does. */
function triggerOf(on: Value | undefined): Value | undefined {
  const triggers = new Map(on?.entries ?? textsOf(on).map((name) => [name, { line: on?.line ?? 1 }] as const));
  const push = triggers.get('push');
  const branches = valueAt(push, 'branches');
  const takesEveryPush = branches ? textsOf(branches).some((name) => ANY_BRANCH.test(name)) : !valueAt(push, 'tags');
  const takesCommits = (trigger: Value | undefined): boolean =>
    trigger !== undefined &&
    (!valueAt(trigger, 'types') ||
      textsOf(valueAt(trigger, 'types')).some((type) => /^(synchronize|checks_requested)$/.test(type)));
  return FOR_PULL_REQUESTS.map((name) => triggers.get(name)).find(takesCommits) ?? (takesEveryPush ? push : undefined);
}

/** The values that each dimension takes, without those that an `exclude` takes out whole. */
export function matrixOf(matrix: Value | undefined): Record<string, string[]> {
  const dimensions = new Map<string, string[]>();
  const rows = [matrix, ...(matrix?.items ?? []), ...(valueAt(matrix, 'include')?.items ?? [])];
  for (const [name, value] of rows.flatMap((row) => row?.entries ?? []))
    if (name !== 'include' && name !== 'exclude')
      dimensions.set(name, [...(dimensions.get(name) ?? []), ...textsOf(value)]);
  for (const { entries: [only, another] = [] } of valueAt(matrix, 'exclude')?.items ?? [])
    if (only && !another)
      dimensions.set(only[0], dimensions.get(only[0])?.filter((value) => value !== only[1].text) ?? []);
  return Object.fromEntries(dimensions);
}

/** When a job of a GitHub workflow runs. */
export function jobOf(workflow: Value, id: string, job: Value): Job {
  const [on, condition, uses, inputs] = [
    valueAt(workflow, 'on'),
    ...['if', 'uses', 'with'].map((key) => valueAt(job, key)),
  ];
  const [trigger, matrix, needs] = [triggerOf(on), valueAt(job, 'strategy', 'matrix'), valueAt(job, 'needs')];
  const [only, ignored] = [valueAt(trigger, 'paths'), valueAt(trigger, 'paths-ignore')];
  const isRuledOut = condition && holdsForPullRequest(condition.text ?? '') === false;
  const systems = textsOf(valueAt(job, 'runs-on')).filter((name) => !name.includes('$'));
  const told = (inputs?.entries ?? []).map(([name, value]) => [name, value.text ?? '']);
  return {
    id,
    line: job.line,
    notForPullRequests: !trigger
      ? { value: 'no pull request starts the workflow', line: on?.line ?? 1 }
      : isRuledOut
        ? { value: 'its condition rules them out', line: condition.line }
        : undefined,
    paths: {
      value: [...textsOf(only), ...textsOf(ignored).map((path) => `!${path}`)],
      line: (only ?? ignored ?? on)?.line ?? 1,
    },
    matrix: { value: { 'runs-on': systems, ...matrixOf(matrix) }, line: (matrix ?? job).line },
    needs: { value: textsOf(needs), line: (needs ?? job).line },
    calls: uses?.text
      ? { name: uses.text.replace(/@.*/, ''), value: Object.fromEntries(told), line: (inputs ?? uses).line }
      : undefined,
  };
}
