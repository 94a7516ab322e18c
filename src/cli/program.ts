import { tmpdir } from 'node:os';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { isDiskFull, messageOf, ReadbackError } from '../core/errors.ts';
import { sourceStack } from '../platform/source-stack.ts';
import { stateHome } from '../platform/state.ts';
import { Interrupted } from '../presentation/command-line/session.ts';
import { plain } from '../presentation/text/terminal.ts';

const USAGE_OR_FAULT = 2;

/** By the heading under which the help lists them. */
type Commands = Record<string, ((program: Command) => void)[]>;

function buildProgram(commands: Commands): Command {
  const program = new Command('readback')
    .description("Checks an AI agent's work without taking the agent's word for anything.")
    .version(manifest.version)
    .option('-C <dir>', 'run as if started in this folder')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .addHelpText(
      'after',
      '\n`readback COMMAND --help` gives its flags and an example. To see what Readback does, run `readback demo`.',
    )
    .configureOutput({
      outputError: (text, write) =>
        write(
          `readback: ${text
            .replace(/^error: /, '')
            .trim()
            .split('\n')
            .map(plain)
            .join(' ')} See \`readback --help\`.\n`,
        ),
    })
    .exitOverride();
  for (const [heading, adds] of Object.entries(commands)) for (const add of adds) add(program.commandsGroup(heading));
  return program.commandsGroup('Help:').helpCommand('help [command]', 'show the help of a command');
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_OR_FAULT;
  if (error instanceof Interrupted) return error.exitCode;
  const isOwnFault = !(error instanceof ReadbackError) && !isDiskFull(error);
  const message = isDiskFull(error)
    ? `A disk is full (${messageOf(error)}). Free some space for the repository, ${stateHome()} and ${tmpdir()}.`
    : messageOf(error);
  process.stderr.write(`readback: ${message.split('\n').map(plain).join('\n')}\n`);
  if (process.env.READBACK_DEBUG) process.stderr.write(`${sourceStack(String((error as Error).stack))}\n`);
  else if (isOwnFault) process.stderr.write('Nothing was judged. Set READBACK_DEBUG=1 to see where it failed.\n');
  return USAGE_OR_FAULT;
}

export function runProgram(commands: Commands): void {
  // Node's own exit code for a crash is 1, which would read as a verdict.
  process.on('uncaughtException', (error) => process.exit(exitCodeFor(error)));
  // A reader such as `head` may leave early; the exit code still stands.
  process.stdout.on('error', () => {});
  buildProgram(commands)
    .parseAsync()
    .catch((error: unknown) => {
      process.exitCode = exitCodeFor(error);
    });
}
