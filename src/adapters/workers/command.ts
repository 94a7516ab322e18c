import type { CommandSeat } from '../../core/seat.ts';
import { inCode } from '../../core/words.ts';
import type { Worker } from './worker.ts';

export function commandWorker({ command: [program = '', ...args] }: CommandSeat): Worker {
  return {
    // Arguments may hold a key.
    description: `the command ${inCode(program)}, without the guard`,
    program,
    work(path, shift) {
      const say = (line: string): void => shift.say(line);
      return shift.run([path, ...args], { onLine: say, onErrorLine: say });
    },
  };
}
