import { once } from '../../core/once.ts';
import { maskerForShowing } from '../../platform/secrets/showing.ts';
import type { TurnRecord } from '../../services/conversations/turn-record.ts';
import type { Entry } from '../../services/journal/journal.ts';
import type { Project } from '../../services/project.ts';

// The words of a conversation. They are read from the agent's own transcript when shown, and never stored.
export interface SpokenTurn {
  /** In milliseconds, where the transcript tells. */
  time?: number;
  asked: string;
  /** The agent's last message. */
  said?: string;
  edited: string[];
}

/** Not masked yet. Undefined if the transcript is gone or cannot be read. */
export async function spokenIn(transcript: string | undefined): Promise<SpokenTurn[] | undefined> {
  if (transcript === undefined) return undefined;
  const { readTranscript } = await import('../../agents/transcripts/index.ts');
  const turns: SpokenTurn[] = [];
  return readTranscript(transcript, (event) => {
    const turn = turns.at(-1);
    if (event.kind === 'edit') turn?.edited.push(event.path);
    if (event.subagent) return;
    if (event.kind === 'turn') turns.push({ time: event.time, asked: event.text, edited: [] });
    if (event.kind === 'message' && turn) turn.said = event.text;
  }).then(
    () => turns,
    () => undefined,
  );
}

/** The turn that was under way then. */
export const turnAt = (turns: readonly SpokenTurn[], moment: number): SpokenTurn | undefined =>
  turns.findLast(({ time }) => time !== undefined && time <= moment);

/** Words that are typed while the agent works, or after an interruption, join the turn that was under way. */
export function turnsOf(turns: readonly SpokenTurn[], { startedAt, stoppedAt }: TurnRecord): SpokenTurn[] {
  const before = turns.filter(({ time }) => time !== undefined && time <= stoppedAt);
  // The transcript's time of a prompt may lie a little before or after the hook's.
  const gaps = before.map(({ time = 0 }) => Math.abs(time - startedAt));
  return before.slice(gaps.lastIndexOf(Math.min(...gaps)));
}

/** What the person had asked for, masked, by the id of each verdict whose transcript still tells. */
export async function requestsOf(entries: readonly Entry[], project?: Project): Promise<Map<number, string>> {
  const requests = new Map<number, string>();
  const read = new Map<string | undefined, SpokenTurn[]>();
  // People paste the values of their `.env` into prompts.
  const masker = once(() => maskerForShowing(project?.repository.root));
  for (const { id, kind, body } of entries) {
    if (kind !== 'verdict' || !body.turn) continue;
    const { transcript } = body.turn;
    const turns = read.get(transcript) ?? (await spokenIn(transcript)) ?? [];
    read.set(transcript, turns);
    const asked = turnsOf(turns, body.turn)
      .map((turn) => turn.asked)
      .join(' / ');
    if (asked) requests.set(id, await (await masker()).mask(asked));
  }
  return requests;
}
