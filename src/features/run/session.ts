import { count } from '../../core/words.ts';
import { print } from '../../presentation/command-line/options.ts';
import { withQuestions } from '../../presentation/command-line/questions.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import { formatJson } from '../../presentation/json.ts';
import { paintFor, plain } from '../../presentation/text/terminal.ts';
import { isRunByAgent } from '../../services/approvals/presence.ts';
import { cancelRuns, cleanRuns, listRuns, type RunOptions, resumeRuns, startRuns } from './run.ts';
import { askAtGate } from './text/gate.ts';
import { formatLive, formatRunList } from './text/lines.ts';
import { formatRun, runAdvice } from './text/screen.ts';
import { RUN_EXIT_CODES, type RunView } from './view.ts';

export interface RunFlags {
  task?: string;
  allow?: string[];
  worker?: string;
  subject?: string;
  jobs?: number;
  attempts?: number;
  timeout?: number;
  witness?: boolean;
  review?: boolean;
  fresh?: boolean;
  temporal?: string;
  remote?: string;
  detach?: boolean;
  resume?: boolean;
  decline?: string;
  list?: boolean;
  cancel?: boolean;
  clean?: boolean;
  format: string;
}

const WORST_FIRST = [2, 1, 3];

const tell = (line: string): void => void process.stderr.write(`${line}\n`);

/** A screen that the person has just read is not printed again. */
function screenOf(view: RunView, shown: ReadonlyMap<string, RunView['status']>): string {
  const paint = paintFor(process.stdout);
  if (shown.get(view.id) === view.status) return `${runAdvice(view).map(plain).join('\n')}\n`;
  const screen = formatRun(view, paint);
  return view.status === 'merged' && shown.has(view.id) ? `${screen.split('\n')[0]}\n` : screen;
}

async function drive(
  names: string[],
  cwd: string | undefined,
  flags: RunFlags,
  shown: Map<string, RunView['status']>,
): Promise<RunView[]> {
  const paint = paintFor(process.stderr);
  const isTerminal = process.stdin.isTTY && process.stdout.isTTY && flags.format !== 'json';
  const isOnly = names.length + Number(flags.task !== undefined) === 1;
  return withQuestions((confirm, readLine) =>
    inSession(({ signal }) => {
      const ask: RunOptions['ask'] = (view) => {
        shown.set(view.id, view.status);
        return askAtGate(view, confirm, readLine);
      };
      signal.addEventListener('abort', () => tell('Every finished step is saved. Go on with `readback run --resume`.'));
      const options: RunOptions = {
        cwd,
        signal,
        jobs: flags.jobs,
        cluster:
          flags.temporal === undefined ? undefined : { address: flags.temporal, remote: flags.remote ?? 'origin' },
        detach: flags.detach,
        ask: isTerminal ? ask : undefined,
        onNotice: (text) => tell(plain(text)),
        onLive: (id, event) => tell(`${isOnly ? '' : paint('dim', `${id}  `)}${formatLive(event, paint)}`),
      };
      return flags.resume
        ? resumeRuns(names, {
            ...options,
            decline: flags.decline,
            subject: flags.subject,
            isFromPerson: process.stdin.isTTY && !isRunByAgent(),
          })
        : startRuns({ ...flags, ...options, contracts: names, timeoutSeconds: flags.timeout });
    }),
  );
}

/** For a person at a terminal who has just signed a contract. */
export async function offerRun(contract: string, cwd: string | undefined): Promise<void> {
  if (await withQuestions((confirm) => confirm('\nStart the run now?')))
    await runAtTerminal([contract], cwd, { format: 'text' });
}

export async function runAtTerminal(names: string[], cwd: string | undefined, flags: RunFlags): Promise<void> {
  const shown = new Map<string, RunView['status']>();
  const manage = (flags.list && listRuns) || (flags.cancel && cancelRuns) || (flags.clean && cleanRuns);
  const runs = await (manage ? manage(names, { cwd }) : drive(names, cwd, flags, shown));
  if (!manage)
    process.exitCode = WORST_FIRST.find((code) => runs.some(({ status }) => RUN_EXIT_CODES[status] === code)) ?? 0;
  if (flags.format === 'json') print(formatJson({ version: 1, runs }));
  else if (flags.clean) print(`Cleaned up ${count(runs.length, 'run')}.\n`);
  else if (flags.cancel || flags.detach || (flags.list && names.length === 0))
    print(formatRunList(runs, paintFor(process.stdout)));
  else if (runs.length === 0) print('No run here has a step left to take.\n');
  else print(runs.map((view) => `${manage ? '' : '\n'}${screenOf(view, shown)}`).join(''));
}
