import type { Command } from 'commander';
import { exitCodeOf } from '../../core/verdict.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { folderOf, formatOption, print, repeated } from '../../presentation/command-line/options.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import { formatJson } from '../../presentation/json.ts';
import { formatMarkdown } from '../../presentation/markdown.ts';
import { formatSarif } from '../../presentation/sarif.ts';
import { paintFor } from '../../presentation/text/terminal.ts';
import { formatText } from '../../presentation/text/verdict.ts';

const formats = { text: formatText, json: formatJson, markdown: formatMarkdown };

interface Flags extends VerifyOptions {
  format: keyof typeof formats | 'sarif' | 'html';
  strict?: boolean;
  seat?: string[];
}

export function addVerify(program: Command): void {
  program
    .command('verify')
    .summary('judge a change by running its tests independently')
    .description('Judge the committed, staged, unstaged and untracked work in this repository.')
    .option('--base <ref>', 'where the change starts (default: the merge base with the default branch)')
    .option('--head <ref>', 'judge this commit (default: the working tree)')
    .option('--contract <file>', 'hold the change against a contract')
    .option('--transcript <file>', "check the claims in an agent's closing message too")
    .option('--description <text>', "check the claims in a pull request's description too")
    .option('--tests <command>', 'try this test command, and say so in the report')
    .option('--static', "run none of the project's code")
    .option('--fresh', 'carry no ignored files into the copy, and install dependencies there')
    .option('--affected', 'run only the tests that the change can reach')
    .option('--probe', 'break the changed lines on purpose, and report what no test notices')
    .option('--witness', "have an isolated model compare the work with the person's own words")
    .option('--review', 'have independent models look for faults outside the criteria')
    .option('--ask <text>', "the person's words, for those models; repeat it for each turn", repeated)
    .option('--seat <name>', 'the model to ask; repeat it for more reviewers', repeated)
    .option('--no-cache', 'run everything again')
    .option('--no-sandbox', 'run in a plain copy')
    .option('--strict', 'exit with 1 on a warning too')
    .addOption(formatOption('markdown', 'sarif', 'html'))
    .addHelpText(
      'after',
      '\nExit codes: 0 pass or warn, 1 block, 2 wrong usage or settings, 3 unknown.\n\nExample:\n  readback verify --base main --contract task.yaml',
    )
    .action(async ({ format, strict, seat: seats, ...options }: Flags, command: Command) => {
      const { verify } = await import('./verify.ts');
      const report = await inSession(({ signal, onProgress }) =>
        verify({ ...options, seats, cwd: folderOf(command), signal, onProgress }),
      );
      process.exitCode = exitCodeOf(report.verdict, strict);
      if (format === 'sarif') return print(await formatSarif(report, folderOf(command)));
      if (format !== 'html') return print(formats[format](report, paintFor(process.stdout)));
      const { formatHtml } = await import('../../presentation/html/index.ts');
      print(await formatHtml(report, folderOf(command)));
    });
}
