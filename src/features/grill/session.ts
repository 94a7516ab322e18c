import { print } from '../../presentation/command-line/options.ts';
import { type Confirm, type ReadLine, withQuestions } from '../../presentation/command-line/questions.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import { formatJson } from '../../presentation/json.ts';
import { effectOf, requestLines } from '../../presentation/text/approval.ts';
import { prose } from '../../presentation/text/prose.ts';
import { type Paint, paintFor, plain } from '../../presentation/text/terminal.ts';
import { offerRun } from '../run/index.ts';
import { type Grilled, type GrillOptions, grill } from './grill.ts';
import { choicesOf } from './protocol/answers.ts';
import { grillMarkdown } from './text/markdown.ts';
import { ANSWER_HINT, formatGrilled, formatResult } from './text/result.ts';
import { formatStep, recap } from './text/steps.ts';

export interface GrillFlags {
  dossier?: boolean;
  list?: boolean;
  quick?: boolean;
  resume?: string | true;
  answer?: string;
  seat?: string[];
  static?: boolean;
  out?: string;
  format: string;
}

type Show = (text: string) => void;

function exitCodeOf(grilled: Grilled): number {
  if (grilled.status !== 'ended') return 3;
  return grilled.decision === 'killed' ? 1 : 0;
}

function personAt(
  show: Show,
  paint: Paint,
  confirm: Confirm,
  readLine: ReadLine,
): Pick<GrillOptions, 'ask' | 'consent'> {
  let hint = `${paint('dim', ANSWER_HINT)}\n`;
  return {
    ask(asking) {
      const lines = [
        ...prose(asking.question, 0).map((line) => paint('bold', line)),
        ...choicesOf(asking).map((choice) => `  ${choice}`),
      ];
      show(`\n${lines.join('\n')}\n${asking.type === 'ask' ? hint : ''}`);
      hint = '';
      return readLine('> ');
    },
    consent: {
      sign(request) {
        show(`\n${requestLines(request, paint).join('\n')}\n\nA yes ${effectOf(request)}.\n`);
        return confirm('Sign it?');
      },
      learn(lesson) {
        show(`\n${paint('bold', 'A lesson')}\n${prose(lesson, 2).join('\n')}\n`);
        return confirm('Add it to the constitution?');
      },
    },
  };
}

/** Shows each step as it is saved. Without a terminal it stops at the first question. */
export function grillAtTerminal(idea: string | undefined, cwd: string | undefined, flags: GrillFlags): Promise<void> {
  return withQuestions(async (confirm, readLine) => {
    const grilled = await converse(idea, cwd, flags, confirm, readLine);
    if (grilled.status === 'ended' && grilled.contract?.isSignedNow) await offerRun(grilled.contract.file, cwd);
  });
}

async function converse(
  idea: string | undefined,
  cwd: string | undefined,
  flags: GrillFlags,
  confirm: Confirm,
  readLine: ReadLine,
): Promise<Grilled> {
  const asJson = flags.format === 'json';
  const isTerminal = Boolean(process.stdin.isTTY && process.stdout.isTTY) && !asJson && flags.answer === undefined;
  const paint = paintFor(process.stdout);
  let id: string | undefined;
  const grilled = await inSession(({ signal, onProgress, clearProgress }) => {
    const show: Show = (text) => {
      clearProgress();
      if (!asJson) print(text);
    };
    signal.addEventListener('abort', () => id && show(`\nSaved. Go on with \`readback grill --resume ${id}\`.\n`));
    return grill({
      ...flags,
      ...(isTerminal && personAt(show, paint, confirm, readLine)),
      idea,
      cwd,
      signal,
      onProgress,
      seats: flags.seat,
      resume: flags.resume === true ? undefined : flags.resume,
      markdownOf: grillMarkdown,
      onOpen(grilling, notices) {
        id = grilling.opening.id;
        if (flags.answer !== undefined) return;
        show(
          `${paint('bold', `Grilling ${id}`)}\n${notices.map((notice) => `  ${paint('dim', plain(notice))}\n`).join('')}`,
        );
        show(recap(grilling, paint));
      },
      onNotice: (notice) => show(`  ${paint('dim', plain(notice))}\n`),
      onStep: (event, debate) => show(formatStep(event, debate, paint)),
      onResult: (result) => show(`\n${formatResult(result, paint)}`),
    });
  });
  id = undefined;
  process.exitCode = exitCodeOf(grilled);
  print(asJson ? formatJson(grilled) : formatGrilled(grilled, isTerminal));
  return grilled;
}
