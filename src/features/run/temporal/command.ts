import { type Command, Option } from 'commander';
import { folderOf, positiveInteger, refuseWorker } from '../../../presentation/command-line/options.ts';
import { inSession } from '../../../presentation/command-line/session.ts';
import { paintFor, plain } from '../../../presentation/text/terminal.ts';
import { ROLES, type Role } from './order.ts';

interface Flags {
  temporal: string;
  role?: Role;
  remote: string;
  jobs: number;
}

export function addWorker(program: Command): void {
  program
    .command('worker')
    .summary('serve runs from Temporal, as one of many machines')
    .description(
      "Take the steps of this repository's runs from Temporal, until you stop it. Start it in a clone with its dependencies installed.",
    )
    .requiredOption('--temporal <address>', "Temporal's HOST:PORT")
    .addOption(new Option('--role <role>', 'only run agents, or only judge and merge (default: both)').choices(ROLES))
    .option('--remote <name>', 'the git remote that the machines share', 'origin')
    .option('--jobs <count>', 'how many steps at once, for each role', positiveInteger, 1)
    .addHelpText('after', '\nExample:\n  readback worker --temporal localhost:7233 --role judge --jobs 4')
    .action(async ({ temporal: address, role, remote, jobs }: Flags, command: Command) => {
      refuseWorker('worker');
      const [{ serveRuns }, { formatLive }] = await Promise.all([import('./serve.ts'), import('../text/lines.ts')]);
      const paint = paintFor(process.stderr);
      const tell = (line: string): void => void process.stderr.write(`${line}\n`);
      await inSession(({ signal }) =>
        serveRuns({
          address,
          remote,
          jobs,
          signal,
          cwd: folderOf(command),
          roles: role ? [role] : ROLES,
          onNotice: (text) => tell(plain(text)),
          onLive: (id, event) => tell(`${paint('dim', id)}  ${formatLive(event, paint)}`),
        }),
      );
    });
}
