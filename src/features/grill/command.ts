import { type Command, Option } from 'commander';
import { ReadbackError } from '../../core/errors.ts';
import { folderOf, formatOption, print, repeated } from '../../presentation/command-line/options.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import { formatJson } from '../../presentation/json.ts';
import { paintFor } from '../../presentation/text/terminal.ts';
import type { GrillFlags } from './session.ts';

async function list(cwd: string | undefined, asJson: boolean): Promise<void> {
  const { withProject } = await import('../../services/project.ts');
  const { listGrillings } = await import('./store.ts');
  const { formatGrillings } = await import('./text/result.ts');
  const grillings = await withProject({ cwd }, (project) => listGrillings(project.journal()));
  print(asJson ? formatJson({ version: 1, grillings }) : formatGrillings(grillings));
}

async function showDossier(idea: string, cwd: string | undefined, flags: GrillFlags): Promise<void> {
  const { dossierFor } = await import('./grill.ts');
  const { formatDossier } = await import('./dossier/text.ts');
  const dossier = await inSession(({ signal, onProgress }) =>
    dossierFor(idea, { cwd, static: flags.static, seats: flags.seat, signal, onProgress }),
  );
  print(flags.format === 'json' ? formatJson(dossier) : formatDossier(dossier, paintFor(process.stdout)));
}

export function addGrill(program: Command): void {
  program
    .command('grill')
    .summary('have models challenge a plan, and draft its contract')
    .description(
      'Have models propose and attack a plan, round by round, with you as the third party. This sends parts of the project to them.',
    )
    .argument('[idea...]', 'the idea, or the path of a plan or of a Spec Kit or OpenSpec spec')
    .addOption(
      new Option('--dossier', 'only print what is known of the project; asks no model without --seat').conflicts([
        'resume',
        'answer',
        'quick',
        'list',
      ]),
    )
    .addOption(new Option('--quick', 'a single pass with no questions, for small things').conflicts('resume'))
    .option('--resume [id]', 'go on with a grilling, or show its result again')
    .option('--answer <text>', "the person's answer to the pending question")
    .option('--list', 'list the grillings of this repository')
    .option('--seat <name>', 'the model to ask; repeat it to name the advocate', repeated)
    .option('--static', "run none of the project's code")
    .option('--out <folder>', 'write the result and the contract here')
    .addOption(formatOption())
    .addHelpText(
      'after',
      '\nExit codes: 0 the plan stands, 1 killed, 2 wrong usage or settings, 3 a question waits or a seat failed.\n\nExample:\n  readback grill "add a local leaderboard"',
    )
    .action(async (words: string[], flags: GrillFlags, command: Command) => {
      const cwd = folderOf(command);
      const idea = words.length > 0 ? words.join(' ') : undefined;
      if (flags.list) return list(cwd, flags.format === 'json');
      if (idea === undefined && !flags.resume && flags.answer === undefined)
        throw new ReadbackError(
          'Give an idea, as in `readback grill "add a local leaderboard"`, or go on with --resume.',
        );
      if (idea !== undefined && flags.resume) throw new ReadbackError('Give an idea or --resume, not both.');
      if (idea !== undefined && flags.dossier) return showDossier(idea, cwd, flags);
      await (await import('./session.ts')).grillAtTerminal(idea, cwd, flags);
    });
}
