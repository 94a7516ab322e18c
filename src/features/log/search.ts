import { shorten } from '../../core/words.ts';
import type { Entry } from '../../services/journal/journal.ts';
import { entryText } from './text.ts';

// A search goes by what an entry's page shows, and not by the names and ids under which it is stored.
const AROUND = 60;

/** Narrows the entries in SQL, which ignores the case of ASCII letters alone. */
export const storedTextsOf = (sought: string | undefined): string[] =>
  (sought?.match(/[ -~]+/g) ?? []).map((text) => JSON.stringify(text).slice(1, -1));

type Shown = [what: string, text: string | undefined];

function shownIn(entry: Entry): Shown[] {
  if (entry.kind !== 'verdict')
    return entryText(entry)
      .split('\n')
      .map((line) => ['its text', line]);
  const { findings, checks, changed, turn } = entry.body;
  return [
    ...(changed?.paths ?? []).map((path): Shown => ['the changed file', path]),
    ...findings.flatMap(({ message, rule, file, evidence }): Shown[] => [
      ['the finding', message],
      ['the rule', rule],
      ['the file', file],
      ...evidence.map(({ quote }): Shown => ['the evidence', quote]),
    ]),
    ...checks.flatMap(({ unknown, items = [], criteria = [] }) => [
      ...unknown.map(({ reason }): Shown => ['what had no answer', reason]),
      ...items.map(({ what }): Shown => ['what was asked for', what]),
      ...criteria.map(({ id, says }): Shown => ['the criterion', `${id} ${says ?? ''}`]),
    ]),
    ['the agent', turn?.agent],
    ['the tree', entry.body.tree.slice(0, 8)],
  ];
}

/** Why an entry matches, if it does. */
export function matchIn(entry: Entry, sought: string): string | undefined {
  for (const [what, text = ''] of shownIn(entry)) {
    const at = text.toLowerCase().indexOf(sought.toLowerCase());
    if (at < 0) continue;
    const from = Math.max(0, at - AROUND);
    return `${what}: ${from > 0 ? '…' : ''}${shorten(text.slice(from).trim(), 2 * AROUND + sought.length)}`;
  }
  return undefined;
}
