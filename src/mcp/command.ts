import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ReadbackError } from '../core/errors.ts';
import { loadLibrary } from '../platform/package-files.ts';
import { folderOf } from '../presentation/command-line/options.ts';
import { inSession } from '../presentation/command-line/session.ts';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .summary('serve verify, mail, devil, grill and runs to an agent')
    .description('An MCP server on stdin and stdout, which an agent starts. No tool approves or changes settings.')
    .addHelpText('after', '\nExample:\n  claude mcp add readback -- readback mcp')
    .action(async (_, command: Command) => {
      const cwd = resolve(folderOf(command) ?? '.');
      if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
        throw new ReadbackError(`${cwd} is not a folder. Give -C the path of a git repository.`);
      if (process.stdin.isTTY)
        process.stderr.write('readback: waiting for an MCP client. An agent starts this; see `readback mcp --help`.\n');
      const { serve } = loadLibrary<typeof import('./mcp-server.bundle.ts')>('mcp-server');
      await inSession(async ({ signal }) => serve(cwd, signal));
    });
}
