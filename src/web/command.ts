import { type Command, InvalidArgumentError } from 'commander';
import { folderOf, formatOption, print, refuseWorker } from '../presentation/command-line/options.ts';
import { plain } from '../presentation/text/terminal.ts';

const LAST_PORT = 65_535;

interface Flags {
  port?: number;
  newToken?: boolean;
  format: string;
}

function portNumber(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > LAST_PORT)
    throw new InvalidArgumentError(`It must be a number from 0 to ${LAST_PORT}.`);
  return Number(value);
}

export function addUi(program: Command): void {
  program
    .command('ui')
    .summary('read the journal in a browser')
    .description(
      'Serve a read-only page on this machine: what waits for you, verdicts, runs, grillings, mail and jobs.',
    )
    .option('--port <number>', 'where to listen; 0 takes any free port (default: one that stays the same)', portNumber)
    .option('--new-token', 'replace the token, which shuts out every browser that has the old one')
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  readback ui --port 8123')
    .action(async ({ format, ...flags }: Flags, command: Command) => {
      refuseWorker('ui');
      const { serveUi } = await import('./serve.ts');
      const { url, place, takenPort } = await serveUi({ ...flags, cwd: folderOf(command) });
      const taken = takenPort
        ? `The usual port, ${takenPort}, is taken, perhaps by another \`readback ui\`. Bookmarks still lead there.\n`
        : '';
      process.stderr.write(`${taken}The journal of ${plain(place)} is at this address until Ctrl-C:\n`);
      // One line, since the output does not end.
      print(format === 'json' ? `${JSON.stringify({ version: 1, url })}\n` : `${url}\n`);
    });
}
