import { type Command, InvalidArgumentError } from 'commander';
import { exitCodeOf } from '../../core/verdict.ts';
import { folderOf, formatOption, positiveInteger, print } from '../../presentation/command-line/options.ts';
import { formatJson } from '../../presentation/json.ts';
import { paintFor } from '../../presentation/text/terminal.ts';

const MOST_WEEKS = 104;
const NOT_DELIVERED = 3;

interface Flags {
  weeks?: number;
  byWeek?: boolean;
  send?: boolean;
  strict?: boolean;
  format: string;
}

function weekCount(value: string): number {
  if (positiveInteger(value) > MOST_WEEKS) throw new InvalidArgumentError(`It must be at most ${MOST_WEEKS}.`);
  return Number(value);
}

export function addDrift(program: Command): void {
  program
    .command('drift')
    .summary('show pass rates over time, and warn of checks that decay')
    .description('Read the journal: how each check, job and seat has done week by week, and what has loosened.')
    .option('--weeks <count>', 'how far to look back (default: 8)', weekCount)
    .option('--by-week', 'give the counts of each week too')
    .option('--send', 'post the digest to the targets under `notify`')
    .option('--strict', 'exit with 1 on a warning')
    .addOption(formatOption())
    .addHelpText(
      'after',
      '\nExit codes: 0 pass or warn, 3 too little data or a digest that was not delivered.\n\nExample:\n  readback drift --weeks 12',
    )
    .action(async ({ weeks, byWeek = false, send, strict, format }: Flags, command: Command) => {
      const [{ readDrift }, report] = await Promise.all([import('./drift.ts'), import('./text.ts')]);
      const drift = await readDrift({ cwd: folderOf(command), weeks, digestOf: send ? report.digestOf : undefined });
      const verdict = send && drift.verdict === 'unknown' ? 'pass' : drift.verdict;
      process.exitCode = exitCodeOf(verdict, strict) || (send && drift.undelivered.length > 0 ? NOT_DELIVERED : 0);
      print(format === 'json' ? formatJson(drift) : report.formatDrift(drift, paintFor(process.stdout), byWeek));
    });
}
