import { Argument, type Command } from 'commander';
import { HOOKED_AGENTS } from '../agents/list.ts';
import { ReadbackError } from '../core/errors.ts';
import { answerPrePush } from '../features/gate/index.ts';
import { folderOf } from '../presentation/command-line/options.ts';

/** For git, for help and for wrong usage. An agent's proper call never gets this far: see `launch.ts`. */
export function addHook(program: Command): void {
  program
    .command('hook')
    .summary("answer an agent's hook, or git's before a push")
    .description('Called by an agent, with the event as JSON on standard input. `readback init` sets that up.')
    .addArgument(new Argument('<agent>').choices([...HOOKED_AGENTS.map(({ id }) => id), 'git']))
    .addHelpText('after', '\nExample:\n  readback hook claude-code < event.json')
    .action((agent: string, _, command: Command) => {
      if (agent === 'git') return answerPrePush(folderOf(command));
      throw new ReadbackError(
        `A hook works where its event says, and takes no options. Run \`readback hook ${agent}\`.`,
      );
    });
}
