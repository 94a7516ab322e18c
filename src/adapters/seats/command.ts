import type { CommandSeat } from '../../core/seat.ts';
import { inCode } from '../../core/words.ts';
import type { Channel } from './channel.ts';
import { findProgram, obstacleToRunning, runForReply } from './program.ts';

export function commandChannel({ command }: CommandSeat, root: string, changedPaths: readonly string[]): Channel {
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
