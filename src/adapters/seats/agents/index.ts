import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../../core/errors.ts';
import type { AgentSeat } from '../../../core/seat.ts';
import { removeTree } from '../../paths.ts';
import type { Call, Channel, Reply, Trouble } from '../channel.ts';
import { findProgram, obstacleToRunning, runForReply, withoutCaller } from '../program.ts';
import { type AgentCli, type Booth, giveBack } from './agent-cli.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';

const CLIS: Record<AgentSeat['agent'], AgentCli> = { 'claude-code': claudeCode, codex, gemini };

async function inBooth(program: string, call: Call, ask: (booth: Booth) => Promise<Reply>): Promise<Reply> {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'readback-seat-')));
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

function obstacleInSettings(cli: AgentCli): Trouble | undefined {
  try {
    return cli.obstacle?.();
  } catch (error) {
    return { reason: `cannot read the settings of ${cli.title}`, next: messageOf(error) };
  }
}

export function agentChannel(seat: AgentSeat, root: string, changedPaths: readonly string[]): Channel {
  const cli = CLIS[seat.agent];
  const program = seat.program ?? cli.program;
  const path = findProgram(program, root) ?? program;
  return {
    description: seat.model ? `${cli.title} with ${seat.model}` : cli.title,
    // Well short of the size at which a CLI would summarise its input.
    contextTokens: 150_000,
    obstacle: obstacleToRunning([path], root, changedPaths) ?? obstacleInSettings(cli),
    send: (call) => inBooth(path, call, (booth) => cli.ask(call, seat.model, booth)),
  };
}
