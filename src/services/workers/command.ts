import type { Worker } from '../../agents/worker/worker.ts';
import type { CommandSeat } from '../../core/seat.ts';
import { inCode } from '../../core/words.ts';

export function commandWorker({ command: [program = '', ...args] }: CommandSeat): Worker {
  return {
    // Arguments may hold a key.
    description: `the command ${inCode(program)}, without the guard`,
    program,
    work(path, child) {
      const say = (line: string): void => child.say(line);
      return child.run([path, ...args], { onLine: say, onErrorLine: say });
    },
  };
}
