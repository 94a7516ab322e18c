import { type Command, Option } from 'commander';
import { ReadbackError } from '../../core/errors.ts';
import { folderOf, formatOption, positiveInteger, print } from '../../presentation/command-line/options.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import { formatJson } from '../../presentation/json.ts';
import { paintFor } from '../../presentation/text/terminal.ts';
import { formatCheckDrill } from './checks-text.ts';
import { formatSeatDrill } from './seat-text.ts';

interface Flags {
  seat?: string;
  cases?: number;
  contract?: string;
  fresh?: boolean;
  sandbox: boolean;
  format: string;
}

const EXIT_CODES = { pass: 0, fail: 1, unknown: 3 };

const HELP = `
Exit codes: 0 every planted fault was caught, or the seat meets the bars; 1 something is not a check, or the seat
is below the bars; 2 wrong usage or settings; 3 no answer.

Examples:
  readback drill
  readback drill --contract task.yaml
  readback drill --seat claude-code --cases 16`;

async function runDrill({ format: _, seat, cases, ...flags }: Flags, cwd: string | undefined) {
  const paint = paintFor(process.stdout);
  if (seat !== undefined) {
    const { drillSeat } = await import('./seat.ts');
    const drill = await inSession(({ signal, onProgress }) => drillSeat({ seat, cases, cwd, signal, onProgress }));
    return { drill, text: formatSeatDrill(drill, paint) };
  }
  if (cases !== undefined) throw new ReadbackError('--cases counts the cases put before a seat. Add --seat NAME.');
  const { drillChecks } = await import('./checks.ts');
  const drill = await inSession(({ signal, onProgress }) => drillChecks({ ...flags, cwd, signal, onProgress }));
  return { drill, text: formatCheckDrill(drill, paint) };
}

export function addDrill(program: Command): void {
  const forChecks = (flags: string, description: string): Option => new Option(flags, description).conflicts('seat');
  program
    .command('drill')
    .summary('prove that each check can still fail, or measure a seat')
    .description(
      "Plant each check's fault in a copy of the project, and expect a catch. No model is called and no job is run.\n\nWith --seat, put small labelled changes before a seat instead, and report what it catches, its false alarms and its invented citations. None of your code is sent.",
    )
    .addOption(forChecks('--contract <file>', "drill this contract's scope and criteria too"))
    .addOption(forChecks('--fresh', 'install the dependencies in the copy'))
    .addOption(forChecks('--no-sandbox', 'run commands in a plain copy'))
    .option('--seat <name>', 'a seat from the settings, an agent CLI, or PROVIDER/MODEL')
    .option('--cases <count>', 'with --seat, run only this many, half of them faithful', positiveInteger)
    .addOption(formatOption())
    .addHelpText('after', HELP)
    .action(async (flags: Flags, command: Command) => {
      const { drill, text } = await runDrill(flags, folderOf(command));
      process.exitCode = EXIT_CODES[drill.result];
      print(flags.format === 'json' ? formatJson(drill) : text);
    });
}
