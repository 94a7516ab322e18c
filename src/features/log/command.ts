import { type Command, Option } from 'commander';
import { ReadbackError } from '../../core/errors.ts';
import {
  folderOf,
  formatOption,
  positiveInteger,
  print,
  refuseWorker,
} from '../../presentation/command-line/options.ts';
import { formatJson } from '../../presentation/json.ts';
import { paintFor } from '../../presentation/text/terminal.ts';
import type { Journal } from '../../services/journal/journal.ts';
import { withJournal } from '../../services/location.ts';
import type { Project } from '../../services/project.ts';
import { withLaterApprovals } from './approved.ts';
import { requestsOf } from './spoken.ts';
import { formatChain, formatEntries, formatEntry, MINOR_KINDS } from './text.ts';

interface Flags {
  check?: boolean;
  all?: boolean;
  limit: number;
  format: string;
}

async function readLog(
  journal: Journal,
  project: Project | undefined,
  id: number | undefined,
  { check, all, limit, format }: Flags,
): Promise<{ json: object; text: string }> {
  const paint = paintFor(process.stdout);
  if (check) {
    if (id !== undefined) throw new ReadbackError('--check verifies the whole journal. Drop the entry number.');
    const chain = journal.checkChain();
    process.exitCode = chain.broken ? 1 : 0;
    return { json: { intact: !chain.broken, ...chain }, text: formatChain(chain, journal.path) };
  }
  if (id === undefined) {
    const entries = journal.find({ limit, except: all ? [] : MINOR_KINDS });
    const requests = format === 'json' ? new Map() : await requestsOf(entries, project);
    return { json: { entries }, text: formatEntries(entries, requests, paint, project?.repository.root) };
  }
  const [entry] = journal.find({ id, limit: 1 });
  if (!entry) throw new ReadbackError(`The journal has no entry ${id}. \`readback log\` lists the entries.`);
  const shown = entry.kind === 'verdict' ? { ...entry, body: withLaterApprovals(journal, entry.body).report } : entry;
  return { json: entry, text: formatEntry(shown, paint) };
}

export function addLog(program: Command): void {
  program
    .command('log')
    .summary('read the journal')
    .description("List this repository's verdicts and approvals, newest first, or show one entry.")
    .argument('[entry]', 'the number of an entry to show in full', positiveInteger)
    .option('--check', 'verify the hash chain')
    .option('--all', 'list requests for approval and single steps too')
    .addOption(new Option('-n, --limit <count>', 'how many entries to list').argParser(positiveInteger).default(20))
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  readback log -n 5')
    .action((id: number | undefined, flags: Flags, command: Command) =>
      withJournal({ cwd: folderOf(command) }, async (journal, project) => {
        refuseWorker('log');
        const { json, text } = await readLog(journal(), project, id, flags);
        print(flags.format === 'json' ? formatJson({ version: 1, ...json }) : text);
      }),
    );
}
