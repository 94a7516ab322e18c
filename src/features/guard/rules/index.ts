import { literal } from '../../../platform/shell/fields.ts';
import { traceScript } from '../../../platform/shell/trace.ts';
import { deletesFiles, mirrorsFolder } from './deletion.ts';
import { gitHazards } from './git/index.ts';
import { outsideRules } from './outside/index.ts';
import { editHazards, overwritesWork } from './overwriting.ts';
import { matchesPattern } from './patterns.ts';
import { personOnly } from './person-only.ts';
import { OWN_SETTINGS, writeHazards } from './protected.ts';
import type { GuardContext, GuardRule, Hazard, Step, ToolCall } from './rule.ts';
import { unreadable } from './unreadable.ts';
import { writesOf } from './writes.ts';

const RULES: GuardRule[] = [
  personOnly,
  deletesFiles,
  mirrorsFolder,
  overwritesWork,
  (step, context) => writeHazards(writesOf(step), context),
  ...outsideRules,
];

/** A step is measured in the light of this many before it, which keeps the cost of a long line linear. */
const MOST_EARLIER = 200;

export function stepsOf({ command = '', cwd }: ToolCall, { env, root }: GuardContext): Step[] {
  const steps: Step[] = traceScript(command, { cwd, env, root }).map((traced, at) => ({
    ...traced,
    get earlier() {
      return steps.slice(Math.max(0, at - MOST_EARLIER), at);
    },
  }));
  return steps;
}

function hazardsOf(call: ToolCall, context: GuardContext, depth: number): Hazard[] {
  const edits = (call.paths ?? []).map((path) => ({ target: literal(path), cwd: call.cwd }));
  const inCommand = stepsOf(call, context).flatMap((step) => {
    if (step.unread) return unreadable(step.unread);
    const hazards = [
      ...gitHazards(step, context, (inner, deeper) => hazardsOf(inner, context, deeper), depth),
      ...RULES.flatMap((rule) => rule(step, context)),
    ];
    const isAllowed = hazards.length > 0 && context.guard.allow.some((pattern) => matchesPattern(pattern, step));
    return hazards.filter(({ rule, isPersonOnly }) => !isAllowed || isPersonOnly || rule === OWN_SETTINGS);
  });
  return [...writeHazards(edits, context), ...editHazards(call, context), ...inCommand];
}

/** What a tool call may lose, as far as its words tell. It touches neither the disk nor a process. */
export function findHazards(call: ToolCall, context: GuardContext): Hazard[] {
  return hazardsOf(call, context, 0);
}
