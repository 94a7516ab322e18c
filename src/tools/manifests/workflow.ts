import { posix } from 'node:path';
import { addScript, variable } from './scripts.ts';
import { textsOf, type Value, valueAt } from './syntax/value.ts';
import type { Script, ToolSettings } from './tool-settings.ts';
import { jobOf } from './workflow-jobs.ts';

/** Actions that stand for a command, with the input that holds the rest of it. */
const ACTIONS: readonly [RegExp, string, string[]][] = [
  [/^golangci\/golangci-lint-action@/, 'golangci-lint run', ['args']],
  [/^pre-commit\/action@/, 'pre-commit run', []],
  [/\/ruff-action@/, 'ruff', ['args']],
  [/^actions-rs\/cargo@/, 'cargo', ['command', 'args']],
  [/\/clippy(-check|-action)?@/, 'cargo clippy', ['args']],
  [/^gradle\/gradle-build-action@/, 'gradle', ['arguments']],
  [/\/(retry|retry-action|xvfb-action|setup-xvfb)@/, '', ['command', 'run']],
];

const bare = (expression: Value | undefined): string => expression?.text?.replace(/^\$\{\{|\}\}$/g, '').trim() ?? '';

function commandOf(step: Value): Value | undefined {
  const uses = valueAt(step, 'uses');
  const [, program, inputs] = ACTIONS.find(([name]) => name.test(uses?.text ?? '')) ?? [];
  if (!uses || !inputs) return valueAt(step, 'run');
  const words = inputs.flatMap((input) => textsOf(valueAt(step, 'with', input)));
  return { line: uses.line, text: [program, ...words].join(' ') };
}

function toleranceOf(holder: Value, isOutcomeRead: boolean): Script['tolerated'] {
  const setting = valueAt(holder, 'continue-on-error');
  if (!setting || isOutcomeRead || /^(false)?$/.test(bare(setting))) return undefined;
  return { line: setting.line, always: bare(setting) === 'true' };
}

function disabledAt(holder: Value): number | undefined {
  const condition = valueAt(holder, 'if');
  return /^(false|0)( *&&[^|]*)?$|^[^|]*&& *false$/.test(bare(condition)) ? condition?.line : undefined;
}

function environmentOf(holder: Value): [string, Value][] {
  return valueAt(holder, 'env')?.entries ?? [];
}

/** The ids of the steps whose outcome a later step acts on, by failing or by running the command again. */
function outcomesActedOn(steps: Value[]): Set<string | undefined> {
  const ids = steps.flatMap((step) => {
    const text = textsOf(step).join('\n');
    const acts =
      /\bexit +[^0\s]|setFailed|^false$/m.test(text) || /failure|!= *'success'/.test(bare(valueAt(step, 'if')));
    return acts ? Array.from(text.matchAll(/steps\.([\w-]+)\.outcome/g), ([, id]) => id) : [];
  });
  return new Set(ids);
}

function addJob(model: ToolSettings, workflow: Value, id: string, job: Value): void {
  const steps = valueAt(job, 'steps')?.items ?? [];
  const actedOn = outcomesActedOn(steps);
  for (const step of steps) {
    const option = (name: string): string | undefined =>
      (valueAt(step, name) ?? valueAt(job, 'defaults', 'run', name) ?? valueAt(workflow, 'defaults', 'run', name))
        ?.text;
    const inputs = [...environmentOf(step), ...(valueAt(step, 'with')?.entries ?? [])];
    for (const [name, { text, line }] of inputs) if (text) model.settings.push(variable(name, text, line, id));
    const [command, shell] = [commandOf(step), option('shell')];
    if (!command?.text || /^(python|node|perl|ruby)/.test(shell ?? '')) continue;
    const variables = new Map(
      [workflow, job, step]
        .flatMap(environmentOf)
        .flatMap(([name, { text }]) => (text && !text.includes('$') ? [[name, text] as const] : [])),
    );
    const script = {
      name: valueAt(step, 'name')?.text ?? '',
      job: id,
      line: command.line,
      tolerated: toleranceOf(step, actedOn.has(valueAt(step, 'id')?.text)) ?? toleranceOf(job, false),
      disabledAt: disabledAt(step) ?? disabledAt(job),
      conditions: [step, job]
        .flatMap((holder) => valueAt(holder, 'if') ?? [])
        .map((each) => ({ value: bare(each), line: each.line })),
    };
    const text = command.text.replace(/\$\{\{(.*?)\}\}/g, (_, expression: string) => {
      return `\${${expression
        .trim()
        .replace(/^env\./, '')
        .replace(/\W+/g, '_')}}`;
    });
    // With no shell named, GitHub runs `bash -e`; a named one also gets pipefail, unless it is a template.
    const isTemplate = shell?.includes('{0}') === true;
    addScript(model, script, text, {
      errexit: !isTemplate || / -\w*e/.test(shell ?? ''),
      pipefail: isTemplate ? shell?.includes('pipefail') : shell !== undefined && shell !== 'sh',
      folder: posix.normalize(option('working-directory') ?? '.'),
      variables,
    });
  }
}

/** A GitHub Actions workflow, or a composite action. */
export function readWorkflow(workflow: Value): ToolSettings {
  const model: ToolSettings = { settings: [], scripts: [] };
  const jobs = valueAt(workflow, 'jobs')?.entries ?? [['action', valueAt(workflow, 'runs') ?? workflow]];
  for (const [id, holder] of [['', workflow] as const, ...jobs])
    for (const [name, { text, line }] of environmentOf(holder))
      if (text) model.settings.push(variable(name, text, line, id));
  for (const [id, job] of jobs) addJob(model, workflow, id, job);
  model.jobs = valueAt(workflow, 'jobs')?.entries?.map(([id, job]) => jobOf(workflow, id, job));
  const triggers = valueAt(workflow, 'on');
  for (const value of triggers?.entries?.map(([name]) => name) ?? textsOf(triggers))
    model.settings.push({ key: 'workflow.on', scope: '', value, line: triggers?.line ?? 1 });
  return model;
}
