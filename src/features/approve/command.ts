import { type Command, Option } from 'commander';
import { ReadbackError } from '../../core/errors.ts';
import { shorten } from '../../core/words.ts';
import { folderOf, formatOption, print } from '../../presentation/command-line/options.ts';
import { confirm, withQuestions } from '../../presentation/command-line/questions.ts';
import { formatJson } from '../../presentation/json.ts';
import { placeOf } from '../../presentation/outline.ts';
import { effectOf, requestLines } from '../../presentation/text/approval.ts';
import { paintFor, plain } from '../../presentation/text/terminal.ts';
import { RUN_ASKER } from '../../services/approvals/approval.ts';
import { isAction, type Request, sentenceFor } from '../../services/approvals/requests.ts';
import type { Approved } from './terminal.ts';

interface Flags {
  sign?: boolean;
  key?: string;
  revoke?: boolean;
  format: string;
}

function rowOf(request: Request): string {
  const [kind, place] = isAction(request)
    ? ['run', request.action.folder]
    : [request.finding.severity, placeOf(request.finding)];
  return `${plain([request.code, kind.padEnd(5), place, shorten(sentenceFor(request), 300)].filter(Boolean).join('  '))}\n`;
}

function formatWaiting(requests: Request[], asJson: boolean): string {
  const waiting = requests.map((request) =>
    isAction(request)
      ? { code: request.code, asker: request.asker, action: request.action }
      : { code: request.code, finding: { ...request.finding, approval: undefined } },
  );
  if (asJson) return formatJson({ version: 1, waiting });
  if (requests.length === 0) return 'Nothing waits for approval.\n';
  return `${requests.map(rowOf).join('')}\n\`readback approve CODE\` shows one in full and asks.\n`;
}

/** A merge is decided on the run's own screen. */
async function screenFor(request: Request): Promise<string> {
  const paint = paintFor(process.stderr);
  if (!isAction(request) || request.asker.agent !== RUN_ASKER) return requestLines(request, paint).join('\n');
  return (await import('./runs.ts')).runScreen(request.asker.conversation, request.action.folder, paint);
}

async function ask(request: Request): Promise<boolean> {
  const shown = await screenFor(request);
  process.stderr.write(`${shown}\n\nApproving ${effectOf(request)}.\n`);
  return confirm('Approve?');
}

function formatApproved({ code, approved, file, isForRun }: Approved): string {
  if (isForRun) return `${code} is signed. \`readback run --resume\` delivers it.\n`;
  if (file) return `${code} is signed. Commit ${file} with the change.\n`;
  return approved ? `${code} is approved.\n` : 'Not approved.\n';
}

const stillAtGate = (run: string): string =>
  `The run still waits, under a new code. \`readback run --cancel ${run}\` rejects it, and \`readback run --decline "YOUR WORDS" ${run}\` sends it back.\n`;

export function addApprove(program: Command): void {
  program
    .command('approve')
    .summary('list what waits for a person, or approve one item')
    .description('Without a code, list what waits. With one, show the item and ask for your yes at the terminal.')
    .argument('[code]', 'the short code that a finding or a denial names')
    .option('--sign', 'sign it with your SSH key, into a file that travels with the change')
    .addOption(new Option('--key <file>', 'the key to sign with').implies({ sign: true }))
    .addOption(new Option('--revoke', 'take an approval back, or decline an action').conflicts(['sign', 'key']))
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  readback approve 7f3k')
    .action(async (code: string | undefined, { format, ...flags }: Flags, command: Command) => {
      const { approve, listWaiting, otherWorktreeOf } = await import('./terminal.ts');
      const other = code && (await otherWorktreeOf(code, { cwd: folderOf(command) }));
      if (other) process.stderr.write(`This finding is in ${plain(other)}.\n`);
      const cwd = other || folderOf(command);
      if (code === undefined) {
        if (flags.sign || flags.revoke) throw new ReadbackError('Name a code. `readback approve` lists them.');
        return print(formatWaiting(await listWaiting({ cwd }), format === 'json'));
      }
      await withQuestions(async () => {
        const declined = flags.revoke
          ? (await listWaiting({ cwd })).filter(isAction).find((one) => one.code === code)
          : undefined;
        const { sequel, ...result } = await approve({
          ...flags,
          code,
          cwd,
          ask: process.stdin.isTTY ? ask : undefined,
        });
        process.exitCode = result.approved || flags.revoke ? 0 : 1;
        if (format !== 'json') print(formatApproved(result));
        if (format !== 'json' && declined?.asker.agent === RUN_ASKER) print(stillAtGate(declined.asker.conversation));
        const run = sequel && (await (await import('./runs.ts')).carryOn(sequel, cwd, format === 'json'));
        if (format === 'json') print(formatJson({ version: 1, ...result, run }));
      });
    });
}
