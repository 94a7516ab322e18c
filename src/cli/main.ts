import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf, ReadbackError } from '../core/errors.ts';
import { plain } from '../report/terminal.ts';
import { addApprove } from './commands/approve.ts';
import { addAudit } from './commands/audit.ts';
import { addDemo } from './commands/demo.ts';
import { addDevil } from './commands/devil.ts';
import { addDoctor } from './commands/doctor.ts';
import { addDrift } from './commands/drift.ts';
import { addDrill } from './commands/drill.ts';
import { addGrill } from './commands/grill.ts';
import { addHook } from './commands/hook.ts';
import { addInit } from './commands/init.ts';
import { addLog } from './commands/log.ts';
import { addMail } from './commands/mail.ts';
import { addRun } from './commands/run.ts';
import { addSample } from './commands/sample.ts';
import { addVerify } from './commands/verify.ts';
import { addWatch } from './commands/watch.ts';
import { Interrupted } from './session.ts';

const USAGE_OR_FAULT = 2;

function buildProgram(): Command {
  const program = new Command('readback')
    .description("Checks an AI agent's work without taking the agent's word for anything.")
    .version(manifest.version)
    .option('-C <dir>', 'run as if started in this folder')
    .configureHelp({ showGlobalOptions: true })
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
  for (const add of [
    addVerify,
    addDemo,
    addAudit,
    addInit,
    addDoctor,
    addApprove,
    addMail,
    addGrill,
    addRun,
    addWatch,
    addDevil,
    addDrift,
    addDrill,
    addSample,
    addLog,
    addHook,
  ])
    add(program);
  return program;
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_OR_FAULT;
  if (error instanceof Interrupted) return error.exitCode;
  const isOwnFault = !(error instanceof ReadbackError);
  process.stderr.write(`readback: ${messageOf(error).split('\n').map(plain).join('\n')}\n`);
  if (isOwnFault)
    process.stderr.write(
      process.env.READBACK_DEBUG
        ? `${(error as Error).stack}\n`
        : 'Nothing was judged. Set READBACK_DEBUG=1 to see where it failed.\n',
    );
  return USAGE_OR_FAULT;
}

// Node's own exit code for a crash is 1, which would read as a verdict.
process.on('uncaughtException', (error) => process.exit(exitCodeFor(error)));
// A reader such as `head` may leave early; the exit code still stands.
process.stdout.on('error', () => {});
buildProgram()
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = exitCodeFor(error);
  });
