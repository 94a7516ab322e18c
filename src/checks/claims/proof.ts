import type { CommandEvent } from '../../agents/transcripts/transcript.ts';
import { count, wholeWords } from '../../core/words.ts';
import type { Fate } from '../../platform/shell/command.ts';
import type { OutputSummary, SummaryLine } from '../../tools/summaries/index.ts';
import type { Proof } from './run.ts';
import type { Setting } from './setting.ts';

const MOST_LINES = 8;
const HIDDEN_BY: Partial<Record<Fate, string>> = {
  piped: 'a pipe hid its exit status',
  swallowed: '`||` hid its exit status',
  overwritten: 'a later command hid its exit status',
  background: 'it ran in the background',
};

export function isFailure({ says, failed = 0 }: SummaryLine): boolean {
  return says === 'failed' || failed > 0;
}

function sum(numbers: readonly (number | undefined)[]): number {
  return numbers.reduce<number>((total, number) => total + (number ?? 0), 0);
}

/** A copy, since a slice would keep the whole output in memory. */
function excerpt(lines: readonly string[]): string {
  return Buffer.from(lines.slice(-MOST_LINES).join('\n')).toString();
}

/** What a run proves. The tool's own summary outranks the exit status, which may be another program's. */
export function proofOf(setting: Setting, event: CommandEvent, summary: OutputSummary): Proof {
  const { kind, fate, isAlone, isDirect, isFiltered, silenceIsSuccess, alsoOwns } = setting;
  const isFromStatus = ({ text }: SummaryLine): boolean =>
    setting.isBesideStatus === true && event.outcome !== 'failed' && /^(no changes|nothing) .*to commit/.test(text);
  const lines = summary.lines.filter(
    (line) => (line.kind === kind || alsoOwns.includes(line.kind)) && !isFromStatus(line),
  );
  const own = lines.filter((line) => line.kind === kind || kind === 'check');
  const [passed, failed] = [sum(own.map((line) => line.passed)), sum(own.map((line) => line.failed))];
  const counts = [passed, ...own.map((line) => line.passed ?? 0), ...summary.goPasses].filter(Boolean).slice(0, 50);
  const proof = (verdict: Proof['verdict'], says: string, shown: readonly SummaryLine[] = []): Proof => {
    const tail = (): string[] =>
      event.output
        .slice(-4000)
        .trim()
        .split('\n')
        .slice(event.output.length > 4000 ? 1 : 0)
        .map((line) => wholeWords(line, 300));
    const output = excerpt(shown.length > 0 ? shown.map(({ text }) => text) : tail());
    return { verdict, says, output, counts, total: passed + failed || undefined };
  };
  if (event.outcome === 'not-run') return { ...proof('none', 'was not allowed to run'), isVoid: true };
  const status = fate === 'reaches' ? event.outcome : 'unknown';
  // Tests can print failures of their own, and runners retry.
  const endsWell = isDirect && status === 'succeeded' && !lines.slice(-1).some(isFailure);
  if (lines.some(isFailure) && !endsWell) {
    const shown = lines.filter((line) => isFailure(line) || (line.passed && !line.isPartial));
    return proof('failed', failed > 0 ? `reported ${count(failed, 'failure')}` : 'reported a failure', shown);
  }
  const successes = own.filter((line) => line.says === 'passed' || (line.passed ?? 0) > 0);
  if (own.length > 0 && successes.length === 0 && !(kind === 'check' || isFiltered))
    return { ...proof('none', kind === 'commit' ? 'found nothing to commit' : 'ran no tests', own), isVoid: true };
  const success = proof('passed', passed > 0 ? `reported ${count(passed, 'passing test')}` : 'succeeded', successes);
  if (status === 'succeeded') return success;
  const exit = event.exitCode ? `exited with ${event.exitCode}` : 'failed';
  if (status === 'failed' && isAlone) {
    const code = event.exitCode ?? 1;
    if (summary.didNotStart || code === 126 || code === 127) return { ...proof('none', 'did not start'), isVoid: true };
    if (code === 124 || code < 0 || (code > 128 && code < 160)) return proof('none', 'was cut short');
    return successes.length > 0 ? proof('none', `reported no failure, yet ${exit}`) : proof('failed', exit);
  }
  const hasEnded = event.outcome !== 'running' && fate !== 'background';
  if (kind !== 'check' && successes.some((line) => !line.isPartial || (hasEnded && !isFiltered)) && hasEnded)
    return success;
  if (silenceIsSuccess && hasEnded && event.outcome === 'succeeded' && event.output.trim() === '') return success;
  const unclear = status === 'failed' ? 'some command on its line failed' : 'the transcript has no exit status for it';
  const why = event.outcome === 'running' ? 'it had not finished' : (HIDDEN_BY[fate] ?? unclear);
  return proof('none', `shows no result: ${why}, and the output holds no full summary`);
}
