import { type Command, Option } from 'commander';
import { HOOKED_AGENTS } from '../../../agents/list.ts';
import { ReadbackError } from '../../../core/errors.ts';
import { folderOf, formatOption, print } from '../../../presentation/command-line/options.ts';
import { type Confirm, withQuestions } from '../../../presentation/command-line/questions.ts';
import { formatJson } from '../../../presentation/json.ts';
import { paintFor } from '../../../presentation/text/terminal.ts';
import { formatInitResult, formatPlan, initAsJson } from './text.ts';

interface Flags {
  agent?: string[];
  user?: boolean;
  remove?: boolean;
  git?: boolean;
  yes?: boolean;
  dryRun?: boolean;
  runTests?: boolean;
  format: string;
}

const runTestsQuestion = (why: string): string =>
  `Tests cannot be run in a closed sandbox here, since ${why}. May Readback still run them after each turn of an agent?`;

async function runInit(flags: Flags, cwd: string | undefined, confirm: Confirm): Promise<void> {
  const { init } = await import('./init.ts');
  const asJson = flags.format === 'json';
  const asks = process.stdin.isTTY && !flags.yes && !flags.dryRun;
  const { plan, result } = await init({
    cwd,
    scope: flags.user ? 'user' : 'project',
    agents: flags.agent ?? [],
    remove: flags.remove ?? false,
    git: flags.git ?? false,
    runTests: flags.runTests,
    askRunTests: asks ? (why) => confirm(runTestsQuestion(why)) : undefined,
    async review(plan, hasEdits) {
      // A person who is asked must see the plan, even when the output goes elsewhere.
      const stream = asks && hasEdits ? process.stderr : process.stdout;
      if (stream === process.stderr || !asJson) stream.write(formatPlan(plan, paintFor(stream)));
      if (flags.dryRun) return 'declined';
      if (flags.yes || !hasEdits) return 'allowed';
      if (!asks)
        throw new ReadbackError('Nothing was written: there is no terminal to ask at. Run it in one, or add --yes.');
      return (await confirm('Make these changes?')) ? 'confirmed' : 'declined';
    },
  });
  process.exitCode = result || flags.dryRun ? 0 : 1;
  if (asJson) print(formatJson(initAsJson(plan, result)));
  else print(result ? formatInitResult(plan, result, paintFor(process.stdout)) : 'Nothing was written.\n');
}

export function addInit(program: Command): void {
  program
    .command('init')
    .summary('install the hooks that guard and check an agent')
    .description("Add Readback's hooks and skills to the installed agents. It shows what it will write, and asks.")
    .addOption(
      new Option('--agent <names...>', 'these agents, in place of those that are found').choices(
        HOOKED_AGENTS.map(({ id }) => id),
      ),
    )
    .option('--user', 'in your home folder, for every repository, in place of this working tree')
    .addOption(new Option('--git', 'a hook that judges each push, for people and any other agent').conflicts('user'))
    .addOption(new Option('--remove', 'take out all that init put in').conflicts('runTests'))
    .option('--run-tests', 'let the stop gate run the tests, with or without a sandbox')
    .option('--no-run-tests', 'never let it')
    .option('-y, --yes', 'write without asking')
    .option('--dry-run', 'show what would be written')
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  readback init --agent claude-code')
    .action((flags: Flags, command: Command) => withQuestions((confirm) => runInit(flags, folderOf(command), confirm)));
}
