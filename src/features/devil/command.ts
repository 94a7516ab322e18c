import type { Command } from 'commander';
import { folderOf, formatOption, print, repeated } from '../../presentation/command-line/options.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import { formatJson } from '../../presentation/json.ts';
import { paintFor } from '../../presentation/text/terminal.ts';
import { formatDevil } from './text.ts';

interface Flags {
  evidence?: string[];
  seat?: string;
  format: string;
}

const EXIT_CODES = { holds: 0, weakened: 0, 'needs-revision': 1, flipped: 1, unknown: 3 };
const EXAMPLE = 'readback devil "The cache made the build faster" --evidence timings.txt';

export function addDevil(program: Command): void {
  program
    .command('devil')
    .summary('have a model attack a single claim')
    .description(
      'Find the assumption that carries a claim, attack its weakest point, and say what survives. This sends the claim, the evidence and any files of the repository that the model asks for to that model.',
    )
    .argument('<claim>', 'what you believe, in a sentence')
    .option('--evidence <file>', 'a text file about it, such as a log; can be repeated', repeated)
    .option('--seat <name>', 'a seat from the settings, an agent CLI, or PROVIDER/MODEL (default: roles.advocate)')
    .addOption(formatOption())
    .showHelpAfterError(`The claim needs quotes, and each file its own flag, as in: ${EXAMPLE}`)
    .addHelpText(
      'after',
      `\nExit codes: 0 holds or weakened, 1 needs revision or flipped, 2 wrong usage or settings, 3 no answer.\n\nExample:\n  ${EXAMPLE}`,
    )
    .action(async (claim: string, { format, ...flags }: Flags, command: Command) => {
      const { devil } = await import('./devil.ts');
      const report = await inSession(({ signal, onProgress }) =>
        devil({ claim, ...flags, cwd: folderOf(command), signal, onProgress }),
      );
      process.exitCode = EXIT_CODES[report.outcome];
      print(format === 'json' ? formatJson(report) : formatDevil(report, paintFor(process.stdout)));
    });
}
