import type { Command } from 'commander';
import { folderOf, formatOption, print } from '../../../presentation/command-line/options.ts';
import { formatJson } from '../../../presentation/json.ts';
import { paintFor } from '../../../presentation/text/terminal.ts';
import { formatDiagnosis } from './text.ts';

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .summary('show what is installed and enforced')
    .description("Show whether each agent's hooks work here, and which guarantees are enforced and which advisory.")
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  readback doctor')
    .action(async ({ format }: { format: string }, command: Command) => {
      const { doctor } = await import('./doctor.ts');
      const diagnosis = await doctor(folderOf(command));
      process.exitCode = diagnosis.healthy ? 0 : 1;
      print(format === 'json' ? formatJson(diagnosis) : formatDiagnosis(diagnosis, paintFor(process.stdout)));
    });
}
