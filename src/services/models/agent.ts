import * as fs from 'node:fs';
import { join } from 'node:path';
import type { HookedAgent } from '../../agents/agent.ts';
import { agentIn, SEAT_AGENTS } from '../../agents/list.ts';
import { giveBack, type TempHome } from '../../agents/model/agent-cli.ts';
import { findProgram, obstacleToRunning, runForReply, withoutCaller } from '../../agents/model/program.ts';
import type { Call, Reply, Transport, Trouble } from '../../agents/model/transport.ts';
import { messageOf } from '../../core/errors.ts';
import type { AgentSeat } from '../../core/seat.ts';
import { removeTree } from '../../platform/paths.ts';
import { temporaryFolder } from '../../platform/temporary.ts';

async function inTempHome(program: string, call: Call, ask: (tempHome: TempHome) => Promise<Reply>): Promise<Reply> {
  const home = fs.realpathSync(temporaryFolder('seat'));
  const folder = join(home, 'empty');
  const lent = new Map<string, string>();
  try {
    fs.mkdirSync(folder);
    return await ask({
      home,
      lend(file, name) {
        if (!fs.existsSync(file)) return;
        fs.symlinkSync(file, join(home, name));
        lent.set(join(home, name), fs.realpathSync(file));
      },
      run: (args, env, input) =>
        runForReply({
          argv: [program, ...args],
          folder,
          env: { ...withoutCaller(), ...env },
          input,
          timeoutSeconds: call.timeoutSeconds,
          signal: call.signal,
        }),
    });
  } finally {
    for (const [link, file] of lent) giveBack(link, file);
    removeTree(home);
  }
}

function obstacleInSettings({ title, seat }: HookedAgent): Trouble | undefined {
  try {
    return seat?.model.obstacle?.();
  } catch (error) {
    return { reason: `cannot read the settings of ${title}`, next: messageOf(error) };
  }
}

export function agentTransport(seat: AgentSeat, root: string, changedPaths: readonly string[]): Transport {
  const cli = agentIn(SEAT_AGENTS, seat.agent);
  const program = seat.program ?? cli.program;
  const path = findProgram(program, root) ?? program;
  return {
    description: seat.model ? `${cli.title} with ${seat.model}` : cli.title,
    // Well short of the size at which a CLI would summarise its input.
    contextTokens: 150_000,
    obstacle: obstacleToRunning([path], root, changedPaths) ?? obstacleInSettings(cli),
    send: (call) => inTempHome(path, call, (tempHome) => cli.seat.model.ask(call, seat.model, tempHome)),
  };
}
