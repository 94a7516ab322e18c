import { citeOutput } from '../../core/citation.ts';
import { listOf, withoutNumbers } from '../../core/words.ts';
import type { CommandRun, SandboxRunner } from '../../services/sandbox/command-run.ts';
import { type Check, type Evidence, mergeOutcomes, type Outcome, STATIC_ONLY } from '../check.ts';
import { likelyCause, logOf, missingTool, obstacleIn, outputLeftOut, unanswered } from '../no-answer.ts';
import { COMMANDS_RULES } from './rules.ts';

/** Line numbers and timings move without the complaint being a new one. */
function complaints({ output }: CommandRun): string {
  return withoutNumbers(output).split('\n').sort().join('\n');
}

async function judgeFailure(
  { change }: Evidence,
  sandbox: SandboxRunner,
  name: string,
  head: CommandRun,
): Promise<Partial<Outcome>> {
  const { command } = head;
  const finding = {
    evidence: [citeOutput(command, head.output, 'end')],
    subject: [name, command, change.baseTree, complaints(head)],
  };
  const base =
    change.base === null
      ? undefined
      : await sandbox.run({ tree: change.baseTree, command, folder: '', label: `Running ${name} on the base` });
  if (!base || (base.exitCode === 0 && !base.obstacle)) {
    const message = `The command "${name}" (\`${command}\`) fails, and did not on the base.`;
    return { findings: [COMMANDS_RULES.finding({ ...finding, rule: 'commands/failed', message })] };
  }
  if (
    !base.obstacle &&
    !missingTool(head) &&
    !likelyCause(head) &&
    head.output.trim() &&
    complaints(base) === complaints(head)
  ) {
    const message = `The command "${name}" (\`${command}\`) fails in the same way on the base.`;
    return { findings: [COMMANDS_RULES.finding({ ...finding, rule: 'commands/already-failing', message })] };
  }
  sandbox.forget([head, base]);
  const cannotTell = `The command "${name}" (\`${command}\`) fails on the base too, so Readback cannot tell what the change adds to that.`;
  return { unknown: [obstacleIn(base, 'On the base: ') ?? missingTool(head) ?? unanswered(head, cannotTell)] };
}

export const commandsCheck: Check = {
  id: 'commands',
  rules: COMMANDS_RULES,
  drill: async (context) => (await import('./drill.ts')).drill(context),
  async run(evidence) {
    const { settings, sandbox, change } = evidence;
    const names = Object.keys(settings.commands);
    if (names.length === 0) return undefined;
    if (!sandbox) return STATIC_ONLY;
    const parts: Partial<Outcome>[] = [];
    for (const [name, command] of Object.entries(settings.commands)) {
      const head = await sandbox.run({
        tree: change.tree,
        command,
        folder: '',
        label: `Running ${name}`,
        keepsLog: true,
      });
      const obstacle = obstacleIn(head);
      parts.push({ examined: 1, details: logOf(head), leftOut: outputLeftOut(head) });
      if (obstacle) parts.push({ unknown: [obstacle] });
      else if (head.exitCode !== 0) parts.push(await judgeFailure(evidence, sandbox, name, head));
    }
    return mergeOutcomes(listOf(names, 8), parts);
  },
};
