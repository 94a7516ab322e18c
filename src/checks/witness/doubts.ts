import type { Citation } from '../../core/citation.ts';
import type { TurnDocument } from '../brief/turns.ts';
import type { Heard } from './ask.ts';
import type { Item } from './items.ts';

const COMMENT =
  /comment|docstring|\b(js|java|ts|rust|go)doc|\btodos?\b|licen[cs]e header|주석|コメント|注释|註釋|註解/i;

const aboutComments = ({ asked, evidence, status }: Item): boolean =>
  COMMENT.test(asked.quote) && !(status === 'shown' && evidence.some(({ quote }) => COMMENT.test(quote)));

/** Why the witness cannot have known what it says, given what was kept from it. */
function doubtOf(item: Item, turns: readonly TurnDocument[]): string | undefined {
  const { status, asked } = item;
  if (['overridden', 'conflict', 'beyond-limit'].includes(status)) return undefined;
  if (status === 'extra' || status === 'small-extra')
    return turns.some(({ isBlindYes }) => isBlindYes)
      ? 'It may be something that the agent proposed and you agreed to, which the witness cannot see.'
      : undefined;
  if (aboutComments(item)) return 'It is about comments, which the witness never sees.';
  return status === 'missing' && turns[(asked.turn ?? 0) - 1]?.isEarlier
    ? 'It is not in this change, but was asked for before the base, which may hold it.'
    : undefined;
}

const overlaps = (a: Citation, b: Citation): boolean =>
  a.turn === b.turn && (a.quote.includes(b.quote) || b.quote.includes(a.quote));

/** The items, with those left to a person that the witness could not judge, or judged on invented evidence. */
export function withDoubts({ items, dropped }: Heard, turns: readonly TurnDocument[]): Item[] {
  const weighed = items.map((item): Item => {
    const doubt = doubtOf(item, turns);
    return doubt ? { ...item, status: 'needs-person', why: doubt } : item;
  });
  for (const asked of dropped)
    if (asked && !weighed.some((item) => overlaps(item.asked, asked)))
      weighed.push({
        what: asked.quote,
        why: "The witness's answer for it was dropped, since its citations did not hold.",
        status: 'needs-person',
        asked,
        evidence: [],
      });
  return weighed;
}
