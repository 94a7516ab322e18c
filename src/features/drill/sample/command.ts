import { Argument, type Command, Option } from 'commander';
import { ReadbackError } from '../../../core/errors.ts';
import { folderOf, formatOption, positiveInteger, print } from '../../../presentation/command-line/options.ts';
import { withQuestions } from '../../../presentation/command-line/questions.ts';
import { formatJson } from '../../../presentation/json.ts';
import { paintFor } from '../../../presentation/text/terminal.ts';
import type { Judgement, SampleOptions } from './sample.ts';

interface Flags {
  mark?: number;
  limit: number;
  format: string;
}

function chosenMark(entry: number | undefined, mark: Judgement | undefined): SampleOptions['only'] {
  if (entry !== undefined && mark !== undefined) return { entry, mark };
  if (entry === undefined && mark === undefined) return undefined;
  throw new ReadbackError('Name the verdict and the mark together, as in `readback sample --mark 12 wrong`.');
}

export function addSample(program: Command): void {
  program
    .command('sample')
    .summary('mark past verdicts right or wrong')
    .description(
      'Show a few past verdicts that have no mark, ask whether each was right, and tell the agreement so far.',
    )
    .addArgument(new Argument('[mark]', 'with --mark').choices(['right', 'wrong']))
    .addOption(
      new Option('--mark <entry>', 'mark the verdict with this number in `readback log`')
        .argParser(positiveInteger)
        .conflicts('limit'),
    )
    .addOption(new Option('-n, --limit <count>', 'how many verdicts to show').argParser(positiveInteger).default(5))
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  readback sample --mark 12 wrong')
    .action(async (mark: Judgement | undefined, flags: Flags, command: Command) => {
      const only = chosenMark(flags.mark, mark);
      const { sample } = await import('./sample.ts');
      const { formatAgreement, formatSampled } = await import('./text.ts');
      const sampled = await withQuestions((confirm) => {
        // Each mark takes a yes, so Enter, Ctrl-C and Ctrl-D leave a verdict as it was.
        const ask: SampleOptions['ask'] = async (verdict) => {
          process.stderr.write(formatSampled(verdict, paintFor(process.stderr)));
          if (await confirm('Was it right?')) return 'right';
          return (await confirm('Was it wrong? No skips it.')) ? 'wrong' : undefined;
        };
        return sample({ cwd: folderOf(command), limit: flags.limit, only, ask: process.stdin.isTTY ? ask : undefined });
      });
      print(
        flags.format === 'json'
          ? formatJson({ version: 1, ...sampled, hasPerson: undefined })
          : formatAgreement(sampled, paintFor(process.stdout)),
      );
    });
}
