import { literal } from '../../adapters/shell/fields.ts';
import { traceScript } from '../../adapters/shell/trace.ts';
import { deletesFiles, mirrorsFolder } from './deletion.ts';
import { gitHazards } from './git/index.ts';
import { outsideRules } from './outside/index.ts';
import { matchesPattern } from './patterns.ts';
import { personOnly } from './person-only.ts';
import { OWN_SETTINGS, writeHazards } from './protected.ts';
import type { GuardRule, Hazard, Scene, Step, ToolCall } from './rule.ts';
import { writesOf } from './writes.ts';

const RULES: GuardRule[] = [
  personOnly,
  deletesFiles,
  mirrorsFolder,
  (step, scene) => writeHazards(writesOf(step), scene),
  ...outsideRules,
];

export function stepsOf({ command = '', cwd }: ToolCall, { env, root }: Scene): Step[] {
  const steps: Step[] = traceScript(command, { cwd, env, root }).map((traced, at) => ({
    ...traced,
    get earlier() {
      return steps.slice(0, at);
    },
  }));
  return steps;
}

function hazardsOf(call: ToolCall, scene: Scene, depth: number): Hazard[] {
  const edits = (call.paths ?? []).map((path) => ({ target: literal(path), cwd: call.cwd }));
  const inCommand = stepsOf(call, scene).flatMap((step) => {
    const hazards = [
      ...gitHazards(step, scene, (inner, deeper) => hazardsOf(inner, scene, deeper), depth),
      ...RULES.flatMap((rule) => rule(step, scene)),
    ];
    const isAllowed = hazards.length > 0 && scene.guard.allow.some((pattern) => matchesPattern(pattern, step));
    return hazards.filter(({ rule, isPersonOnly }) => !isAllowed || isPersonOnly || rule === OWN_SETTINGS);
  });
  return [...writeHazards(edits, scene), ...inCommand];
}

/** What a tool call may lose, as far as its words tell. It touches neither the disk nor a process. */
export function findHazards(call: ToolCall, scene: Scene): Hazard[] {
  return hazardsOf(call, scene, 0);
}
