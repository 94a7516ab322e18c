import { type Command, Option } from 'commander';
import { ReadbackError } from '../../core/errors.ts';
import {
  durationOption,
  folderOf,
  formatOption,
  positiveInteger,
  refuseWorker,
  repeated,
} from '../../presentation/command-line/options.ts';
import type { RunFlags } from './session.ts';

const MODES = ['resume', 'list', 'cancel', 'clean'];
const PINNED = ['task', 'allow', 'worker', 'attempts', 'timeout', 'witness', 'review', 'fresh'];

const mode = (name: string, help: string): Option =>
  new Option(`--${name}`, help).conflicts([...MODES.filter((other) => other !== name), ...PINNED]);

export function addRun(program: Command): void {
  program
    .command('run')
    .summary('delegate a contract, and accept only what was verified')
    .description(
      'Have a worker do each contract in a worktree of its own, judge what comes back, and merge it once you say yes.',
    )
    .argument('[contract...]', 'contracts; with --resume, --list, --cancel or --clean, the ids of runs')
    .option('--task <text>', 'your words, as a quick contract')
    .option('--allow <path>', 'a path that --task may change; repeat it for more', repeated)
    .option('--worker <seat>', 'who does the work')
    .addOption(
      new Option('--subject <text>', "the merged commit's subject; with --resume, for work that waits").conflicts([
        'list',
        'cancel',
        'clean',
      ]),
    )
    .option('--jobs <count>', 'how many workers at once (default: 1)', positiveInteger)
    .option('--attempts <count>', 'how many tries a worker gets (default: 3)', positiveInteger)
    .option('--timeout <time>', 'for each try (default: 30m)', durationOption)
    .option('--witness', 'ask the witness even if no role names one')
    .option('--review', 'ask reviewers even if no role names any')
    .option('--fresh', 'install dependencies anew for judging')
    .addOption(
      new Option(
        '--temporal <address>',
        'have Temporal drive the runs, on the machines of `readback worker`',
      ).conflicts('jobs'),
    )
    .option('--remote <name>', 'the git remote that those machines share (default: origin)')
    .option('--detach', 'do not wait for runs on Temporal')
    .addOption(mode('resume', 'go on with runs that were cut off, or that you have answered'))
    .addOption(
      new Option('--decline <reason>', 'send verified work back with your words, or say no to a proposal').implies({
        resume: true,
      }),
    )
    .addOption(mode('list', 'list the runs, or show the named ones'))
    .addOption(mode('cancel', 'end the named runs, and keep their work'))
    .addOption(mode('clean', 'discard the worktrees and the work of runs that are over'))
    .addOption(formatOption())
    .addHelpText(
      'after',
      '\nExit codes: 0 verified or merged, 1 rejected or blocked, 2 wrong usage or contract, 3 a proposal waits or no answer.\n\nExample:\n  readback run task.yaml --worker claude-code',
    )
    .action(async (names: string[], flags: RunFlags, command: Command) => {
      refuseWorker('run');
      if (flags.allow && flags.task === undefined)
        throw new ReadbackError('--allow goes with --task. A contract has its own `allow`.');
      if ((flags.remote || (flags.detach && !flags.resume)) && !flags.temporal)
        throw new ReadbackError('--remote and --detach go with --temporal ADDRESS.');
      if (flags.cancel && names.length === 0)
        throw new ReadbackError('Name the run to cancel. `readback run --list` lists them.');
      if (names.length === 0 && flags.task === undefined && !flags.resume && !flags.list && !flags.clean)
        throw new ReadbackError('Give a contract, or your words with --task TEXT.');
      await (await import('./session.ts')).runAtTerminal(names, folderOf(command), flags);
    });
}
