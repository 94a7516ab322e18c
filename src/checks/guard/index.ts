import { resolve } from 'node:path';
import { readScript } from '../../adapters/shell/index.ts';
import { matchesPattern } from './patterns.ts';
import type { GuardRule, Hazard, Scene, Step, ToolCall } from './rule.ts';

const RULES: GuardRule[] = [];

export function stepsOf({ command = '', cwd }: ToolCall, { env }: Scene): Step[] {
  const steps: Step[] = [];
  for (const each of readScript(command).commands) {
    const input = each.redirections.findLast(({ operator }) => operator.startsWith('<<'))?.target;
    steps.push({ ...each, cwd: resolve(cwd, each.folder), env, input, earlier: [...steps] });
  }
  return steps;
}

/** What a tool call may lose, as far as its words tell. It touches neither the disk nor a process. */
export function findHazards(call: ToolCall, scene: Scene): Hazard[] {
  return stepsOf(call, scene)
    .filter((step) => !scene.guard.allow.some((pattern) => matchesPattern(pattern, step)))
    .flatMap((step) => RULES.flatMap((rule) => rule(step, scene)));
}
