import type { Command } from 'commander';
import { formatSeatDrill } from '../../report/drill.ts';
import { formatJson } from '../../report/json.ts';
import { paintFor } from '../../report/terminal.ts';
import { folderOf, formatOption, positiveInteger, print } from '../options.ts';
import { inSession } from '../session.ts';

interface Flags {
  seat: string;
  cases?: number;
  format: string;
}

const EXIT_CODES = { pass: 0, fail: 1, unknown: 3 };

export function addDrill(program: Command): void {
  program
    .command('drill')
    .summary('measure how good a seat is as the witness')
    .description(
      'Put small labelled changes before a seat, and report what it catches, its false alarms and its invented citations. None of your code is sent.',
    )
    .requiredOption('--seat <name>', 'a seat from the settings, an agent CLI, or PROVIDER/MODEL')
    .option('--cases <count>', 'run only this many, half of them faithful', positiveInteger)
    .addOption(formatOption())
    .addHelpText(
      'after',
      '\nExit codes: 0 meets the bars, 1 below them, 2 wrong usage or settings, 3 the seat cannot answer.\n\nExample:\n  readback drill --seat claude-code --cases 16',
    )
    .action(async ({ format, ...flags }: Flags, command: Command) => {
      const { drillSeat } = await import('../../flows/drill/seat.ts');
      const drill = await inSession(({ signal, onProgress }) =>
        drillSeat({ ...flags, cwd: folderOf(command), signal, onProgress }),
      );
      process.exitCode = EXIT_CODES[drill.result];
      print(format === 'json' ? formatJson(drill) : formatSeatDrill(drill, paintFor(process.stdout)));
    });
}
