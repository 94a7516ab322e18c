import { holdsForPullRequest } from './conditions.ts';
import { addScript, variable } from './scripts.ts';
import { textsOf, type Value, valueAt } from './syntax/value.ts';
import type { Job, ToolSettings } from './tool-settings.ts';
import { matrixOf } from './workflow-jobs.ts';

const NO_JOB =
  /^(\.|(default|include|stages|variables|workflow|image|services|cache|before_script|after_script|spec)$)/;
const DEEPEST_EXTENDS = 11;
const BY_HAND = /^(manual|never)$/;

/** A job's own value for a key, or that of what it extends. */
function inherited(file: Value, job: Value | undefined, key: string, depth = 0): Value | undefined {
  const parents = depth < DEEPEST_EXTENDS ? textsOf(valueAt(job, 'extends')).slice(-3).reverse() : [];
  let value = valueAt(job, key);
  for (const parent of parents) value ??= inherited(file, valueAt(file, parent), key, depth + 1);
  return value;
}

const linesOf = (value: Value | undefined): Value[] => value?.items?.flatMap(linesOf) ?? (value?.text ? [value] : []);

/** A merge request starts a pipeline of its own, or that of its branch. */
function mayHold(rule: Value): boolean | undefined {
  const condition = valueAt(rule, 'if')?.text;
  const truths = condition
    ? [{}, { $CI_PIPELINE_SOURCE: 'push' }].map((given) =>
        holdsForPullRequest(condition, given as Record<string, string>),
      )
    : [true];
  return truths.every((truth) => truth === false)
    ? false
    : (truths[0] && !valueAt(rule, 'changes') && !valueAt(rule, 'exists')) || undefined;
}

/** The rule that lets a merge request through. The first that holds decides. */
function admittingRule(rules: Value): Value | undefined {
  for (const rule of rules.items ?? []) {
    const holds = mayHold(rule);
    if (holds !== false && !BY_HAND.test(valueAt(rule, 'when')?.text ?? '')) return rule;
    if (holds) break;
  }
  return undefined;
}

function whyNot(file: Value, at: (key: string) => Value | undefined): Job['notForPullRequests'] {
  const [when, only, except] = ['when', 'only', 'except'].map(at);
  const takesThem = (refs: Value | undefined): boolean =>
    textsOf(valueAt(refs, 'refs') ?? refs).some((name) => /^(merge_requests|branches|pushes)$/.test(name));
  const closed = [valueAt(file, 'workflow', 'rules'), at('rules')].find((rules) => rules && !admittingRule(rules));
  if (closed) return { value: 'its rules leave them out', line: closed.line };
  if (when && BY_HAND.test(when.text ?? '')) return { value: 'it is only started by hand', line: when.line };
  const limit =
    only && (only.items || valueAt(only, 'refs')) && !takesThem(only) ? only : takesThem(except) ? except : undefined;
  return limit && { value: 'it is limited to other pipelines', line: limit.line };
}

export function readGitLab(file: Value): ToolSettings {
  const model: ToolSettings & { jobs: Job[] } = { settings: [], scripts: [], jobs: [] };
  for (const [id, job] of (file.entries ?? []).filter(([name]) => !NO_JOB.test(name))) {
    const at = (key: string): Value | undefined => inherited(file, job, key);
    const rule = admittingRule(at('rules') ?? { line: 1 });
    const allowed = valueAt(rule, 'allow_failure') ?? at('allow_failure');
    const tolerated =
      allowed && allowed.text !== 'false' ? { line: allowed.line, always: allowed.text === 'true' } : undefined;
    const given = [valueAt(file, 'variables'), at('variables')].flatMap((table) => table?.entries ?? []);
    for (const [name, { text, line }] of given) if (text) model.settings.push(variable(name, text, line, id));
    const variables = new Map(
      given.flatMap(([name, { text }]) => (text && !text.includes('$') ? [[name, text] as const] : [])),
    );
    for (const { text = '', line } of ['before_script', 'script'].flatMap((key) => linesOf(at(key))))
      addScript(model, { name: '', job: id, line, tolerated }, text, { errexit: true, pipefail: true, variables });
    const [changes, matrix, needs] = [
      valueAt(rule ?? at('only'), 'changes'),
      valueAt(at('parallel'), 'matrix'),
      at('needs'),
    ];
    model.jobs.push({
      id,
      line: job.line,
      notForPullRequests: whyNot(file, at),
      paths: { value: textsOf(valueAt(changes, 'paths') ?? changes), line: (changes ?? job).line },
      matrix: { value: matrixOf(matrix), line: (matrix ?? job).line },
      // Without `needs`, a job waits for every earlier stage.
      needs: needs
        ? { value: textsOf(needs), line: needs.line }
        : { value: (file.entries ?? []).map(([name]) => name), line: job.line, isImplied: true },
    });
  }
  model.settings.push({ key: 'workflow.on', scope: '', value: 'push', line: 1 });
  return model;
}
