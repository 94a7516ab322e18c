import type { AgentSeat } from '../../../core/seat.ts';
import type { Unknown } from '../../../core/verdict.ts';
import { eventsIn } from '../../seats/agents/agent-cli.ts';
import type { Worker } from '../worker.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import type { WorkingCli } from './working-cli.ts';

const CLIS: Record<AgentSeat['agent'], WorkingCli> = { 'claude-code': claudeCode, codex, gemini };

/** Switching hooks back on for the guard would switch on all the others too. */
function hooksOff({ setup }: WorkingCli, root: string): Unknown | undefined {
  const off = setup.permission([], root).switchedOff;
  return off && { reason: `cannot run the guard: ${off.what.replace(/\.$/, '')}`, next: off.next };
}

export function agentWorker({ agent, model, program }: AgentSeat): Worker {
  const cli = CLIS[agent];
  const { title } = cli.setup;
  const unguarded = `${title} did not load Readback's guard, so it was ended. Check that no policy forbids hooks, and that it and Readback are up to date.`;
  return {
    description: `${title}${model ? ` (${model})` : ''}, with the guard`,
    program: program ?? cli.setup.program,
    obstacle: (root) => hooksOff(cli, root) ?? cli.obstacle?.(root),
    async work(path, shift) {
      const { args, env, read, tidy } = cli.launch(shift, model);
      const onLine = (line: string): void => {
        try {
          for (const event of eventsIn<never>(line)) read(event);
        } catch {
          // The stream only feeds the display, so an event of an unknown shape is passed over.
        }
        // Each of them skips a hook without a word.
        if (shift.hasActed && !shift.guardLog.hasStarted) shift.stop(unguarded);
      };
      return shift.run([path, ...args], { env, onLine }).finally(tidy);
    },
  };
}
