import { readTranscript } from '../../agents/transcripts/index.ts';
import type { CommandEvent } from '../../agents/transcripts/transcript.ts';
import { findCommit } from '../../platform/git/base.ts';
import { linesOf, type PromptDocument } from '../../services/models/prompt-document.ts';
import type { Evidence } from '../check.ts';
import { isAssent } from './assent.ts';

export interface TurnDocument extends PromptDocument {
  /** It came before the base, which may hold some of what it asked for. */
  isEarlier: boolean;
  /** The agent's message that it says yes to. No other word of the agent's is ever shown. */
  proposal?: PromptDocument;
  /** It says yes to something that is not on record. */
  isBlindYes: boolean;
}

interface Said {
  text: string;
  isEarlier: boolean;
  /** The agent's last message before it. */
  after?: string;
}

const LONGEST_PROPOSAL = 6000;

const EARLIER = 'said before this change began, so the code that you are not shown may have met it already';
/** Git's clock counts whole seconds, and a command line may go on after its commit. */
const COMMIT_WINDOW_MS = [-1000, 5000] as const;

/** Tells the command that made a commit: by the hash that git printed, or for a quiet one by the time. */
async function makerOf({ reader }: Evidence, id: string | null): Promise<(command: CommandEvent) => boolean> {
  const commit = id === null ? undefined : await findCommit(reader.objects, id);
  return ({ command, output, time = 0 }) => {
    if (!commit || !/\bgit\b.*\bcommit\b/.test(command)) return false;
    const printed = /^\[.* ([\da-f]{7,})\] /m.exec(output)?.[1];
    const delay = time - commit.time;
    return printed ? commit.id.startsWith(printed) : delay >= COMMIT_WINDOW_MS[0] && delay <= COMMIT_WINDOW_MS[1];
  };
}

/** Where the conversation itself made the base or the judged commit, only the turns between them ask for this change. */
async function fromTranscript(evidence: Evidence, file: string): Promise<Said[]> {
  const { change, startedAt, isCommitNamed } = evidence;
  const madeBase = await makerOf(evidence, change.base);
  const madeHead = await makerOf(evidence, isCommitNamed ? change.head : null);
  const said: Said[] = [];
  let isOver = false;
  let after: string | undefined;
  await readTranscript(file, (event) => {
    if (isOver) return;
    if (event.kind === 'message' && !event.subagent) after = event.text;
    if (event.kind === 'turn' && !event.subagent) {
      said.push({ text: event.text, isEarlier: startedAt !== undefined && (event.time ?? 0) < startedAt, after });
      after = undefined;
    }
    if (event.kind !== 'command') return;
    if (madeBase(event)) for (const turn of said) turn.isEarlier = true;
    isOver = madeHead(event);
  });
  // The prompt that began the work may be written a moment before Readback hears of it.
  const last = said.at(-1);
  if (last && startedAt !== undefined) last.isEarlier = false;
  return said;
}

/** The person's words, verbatim but for secrets. A contract's task stands in where there are no others. */
export async function readTurns(evidence: Evidence): Promise<TurnDocument[]> {
  const { transcript, ask = [], contract, reader } = evidence;
  const direct = (text: string, after?: string): Said => ({ text, isEarlier: false, after });
  const given = ask.flatMap((turn, index) => {
    const before = ask[index - 1];
    return typeof turn === 'string' ? direct(turn, typeof before === 'object' ? before.agent : undefined) : [];
  });
  const spoken = [...(transcript === undefined ? [] : await fromTranscript(evidence, transcript)), ...given];
  const said = spoken.length === 0 && contract?.task ? [direct(contract.task)] : spoken;
  const turns: TurnDocument[] = [];
  for (const { text, isEarlier, after } of said.filter((turn) => turn.text.trim() !== '')) {
    const turn = turns.length + 1;
    const saysYes = !isEarlier && (turn > 1 || after !== undefined) && isAssent(text, after);
    const proposal: PromptDocument | undefined =
      saysYes && after
        ? {
            name: `proposal ${turn}`,
            note: `the agent's message that turn ${turn} answers: a proposal, and no evidence of any work`,
            place: { source: 'proposal', turn },
            lines: linesOf((await reader.masker.mask(after)).slice(-LONGEST_PROPOSAL).toWellFormed()),
          }
        : undefined;
    turns.push({
      name: `turn ${turn}`,
      note: isEarlier ? EARLIER : undefined,
      place: { source: 'turn', turn },
      lines: linesOf(await reader.masker.mask(text)),
      isEarlier,
      proposal,
      isBlindYes: saysYes && !proposal,
    });
  }
  return turns;
}

export const withProposals = (turns: readonly TurnDocument[]): PromptDocument[] =>
  turns.flatMap((turn) => (turn.proposal ? [turn.proposal, turn] : turn));

export function wordsIn(turns: readonly PromptDocument[]): string {
  return turns.flatMap(({ lines }) => lines.map(({ text }) => text)).join('\n');
}
