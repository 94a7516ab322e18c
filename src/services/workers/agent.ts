import { agentIn, SEAT_AGENTS } from '../../agents/list.ts';
import { eventsIn } from '../../agents/model/agent-cli.ts';
import type { AgentSetup } from '../../agents/setup/agent.ts';
import type { Worker } from '../../agents/worker/worker-process.ts';
import type { AgentSeat } from '../../core/seat.ts';
import type { Unknown } from '../../core/verdict.ts';

/** Switching hooks back on for the guard would switch on all the others too. */
function hooksOff(setup: AgentSetup, root: string): Unknown | undefined {
  const off = setup.permission([], root).switchedOff;
  return off && { reason: `cannot run the guard: ${off.what.replace(/\.$/, '')}`, next: off.next };
}

export function agentWorker({ agent, model, program }: AgentSeat): Worker {
  const cli = agentIn(SEAT_AGENTS, agent);
  const { title, seat } = cli;
  const unguarded = `${title} did not load Readback's guard, so it was ended. Check that no policy forbids hooks, and that it and Readback are up to date.`;
  return {
    description: `${title}${model ? ` (${model})` : ''}, with the guard`,
    program: program ?? cli.program,
    obstacle: (root) => hooksOff(cli, root) ?? seat.worker.obstacle?.(root),
    async work(path, child) {
      const { args, env, read, tidy } = seat.worker.launch(child, model);
      const onLine = (line: string): void => {
        try {
          for (const event of eventsIn<never>(line)) read(event);
        } catch {
          // The stream only feeds the display, so an event of an unknown shape is passed over.
        }
        // Each of them skips a hook without a word.
        if (child.hasActed && !child.guardLog.hasStarted) child.stop(unguarded);
      };
      return child.run([path, ...args], { env, onLine }).finally(tidy);
    },
  };
}
