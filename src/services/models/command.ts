import { findProgram, obstacleToRunning, runForReply } from '../../agents/model/program.ts';
import type { Transport } from '../../agents/model/transport.ts';
import type { CommandSeat } from '../../core/seat.ts';
import { inCode } from '../../core/words.ts';

export function commandTransport({ command }: CommandSeat, root: string, changedPaths: readonly string[]): Transport {
  return {
    // Arguments may hold a key.
    description: `the command ${inCode(command[0] ?? '')}`,
    contextTokens: 32_000,
    obstacle: obstacleToRunning(command, root, changedPaths),
    send: ({ instructions, input, timeoutSeconds, signal }) =>
      runForReply({
        argv: [findProgram(command[0] ?? '', root) ?? '', ...command.slice(1)],
        folder: root,
        env: process.env as Record<string, string>,
        input: `${instructions}\n\n${input}`,
        timeoutSeconds,
        signal,
      }),
  };
}
