import type { Reading } from './reading.ts';
import { type Chunks, eachLine, isBlank } from './text.ts';

const LONGEST_LINE = 4096;
const LONGEST_HEADING = 500;

/** Without case, emphasis, emoji, punctuation and a leading number. */
const titleOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^[\s#*_]*\d+[.)]\s/, '')
    .replace(/\ufe0f|[^\p{L}\p{M}\p{N}]/gu, '') || text.trim();

export function readLines(chunks: Chunks, { onRow }: Reading): Promise<void> {
  return eachLine(chunks, onRow, LONGEST_LINE);
}

/** Each line is a row. Tells for each required heading that it finds whether there is any text under it. */
export async function readMarkdown(chunks: Chunks, { output, onRow }: Reading): Promise<Map<string, boolean>> {
  const wanted = (output.headings ?? []).map((heading) => ({ heading, title: titleOf(heading) }));
  const found = new Map<string, boolean>();
  let open: { heading: string; level: number }[] = [];
  let fence = '';
  // A line is a heading if the next one underlines it.
  let pending = '';
  const settle = (text: string): void => {
    if (!isBlank(text)) for (const { heading } of open) found.set(heading, true);
    pending = '';
  };
  const enter = (text: string, level: number): void => {
    open = open.filter((section) => section.level < level);
    const title = titleOf(text.slice(0, LONGEST_HEADING));
    for (const { heading } of wanted.filter((each) => each.title === title)) {
      found.set(heading, found.get(heading) ?? false);
      open.push({ heading, level });
    }
    pending = '';
  };
  const take = (text: string, line: number): void => {
    onRow(text, line);
    const mark = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1];
    if (fence) {
      if (mark?.startsWith(fence) && text.trim() === mark) fence = '';
      else settle(text);
    } else if (pending && /^ {0,3}(=+|-+)\s*$/.test(text)) enter(pending, text.includes('=') ? 1 : 2);
    else {
      settle(pending);
      const [, hashes, title = ''] = /^ {0,3}(#{1,6})\s(.*)/.exec(text) ?? [];
      if (mark) fence = mark;
      else if (hashes) enter(title, hashes.length);
      else if (!/^[\s*_-]*$/.test(text)) pending = text;
    }
  };
  await eachLine(chunks, take, LONGEST_LINE);
  settle(pending);
  return found;
}
