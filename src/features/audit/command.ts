import type { Command } from 'commander';
import { exitCodeOf, type Verdict } from '../../core/verdict.ts';
import { folderOf, formatOption, print } from '../../presentation/command-line/options.ts';
import { formatJson } from '../../presentation/json.ts';
import { paintFor } from '../../presentation/text/terminal.ts';
import type { Audit } from './result.ts';
import { formatAudit } from './text.ts';

function verdictOf({ claims, transcripts }: Audit): Verdict {
  if (transcripts.length === 0) return 'unknown';
  return claims.some(({ status }) => status === 'contradicted') ? 'block' : 'pass';
}

export function addAudit(program: Command): void {
  program
    .command('audit')
    .summary('hold the claims in agent transcripts against their evidence')
    .description('Replay transcripts: which claims they support, and which commands the guard might ask about.')
    .argument('[file...]', "transcripts to read (default: this repository's past sessions)")
    .addOption(formatOption())
    .addHelpText(
      'after',
      '\nExit codes: 0 no contradiction, 1 a contradiction, 2 wrong usage or an unreadable file, 3 no transcript.\n\nExample:\n  readback audit session.jsonl',
    )
    .action(async (files: string[], { format }: { format: string }, command: Command) => {
      const { audit, unreadableError } = await import('./audit.ts');
      const result = await audit({ cwd: folderOf(command), files });
      process.exitCode = exitCodeOf(verdictOf(result));
      print(format === 'json' ? formatJson(result) : formatAudit(result, paintFor(process.stdout)));
      if (files.length > 0 && result.unreadable.length > 0) throw unreadableError(result);
    });
}
