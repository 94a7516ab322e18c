import type { Tree } from '../../core/tree.ts';

const TEMPLATE_FOLDERS = ['', '.github/', 'docs/', '.gitlab/'];
const TEMPLATE = /^(pull|merge)_request_templates?(\.md|\.txt|\/)?$/i;
const CHECK_BOX = /^\s*(?:[-*+]|\d+[.)])\s+\[[ xX]\]\s*/;
const HEADING = /^(#{1,6} |\*\*.*\*\*:?\s*$)|:\s*$/;
const STARTS_BLOCK = /^\s*($|#|[-*+] |\d+[.)] |```|~~~)/;
const HIDDEN_OR_QUOTED = /<!--|-->|<\/?(?:blockquote|pre)\b[^<>]{0,200}>/gi;

const linesOf = (text: string): string[] => text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
const wordingOf = (line: string): string => line.replace(CHECK_BOX, '').replace(/\s+/g, ' ').trim().toLowerCase();

/** Without HTML comments and quotations, which nest in the release notes that bots paste. */
function visible(text: string): string {
  let [kept, from, depth, isComment] = ['', 0, 0, false];
  for (const { 0: mark, index } of text.matchAll(HIDDEN_OR_QUOTED)) {
    if (depth === 0 && !isComment) kept += text.slice(from, index);
    from = index + mark.length;
    if (mark === '<!--' || mark === '-->') isComment = mark === '<!--';
    else if (!isComment && text[index - 1] !== '`') depth = Math.max(0, depth + (mark[1] === '/' ? -1 : 1));
  }
  return depth === 0 && !isComment ? kept + text.slice(from) : kept;
}

export async function templatesIn(tree: Tree): Promise<string[]> {
  const list = async (folder: string): Promise<string[]> => tree.list(folder.replace(/\/$/, ''));
  const paths: string[] = [];
  for (const folder of TEMPLATE_FOLDERS)
    for (const name of (await list(folder)).filter((each) => TEMPLATE.test(each))) {
      const inner = name.endsWith('/') ? await list(folder + name) : [''];
      paths.push(...inner.filter((each) => !each.endsWith('/')).map((each) => folder + name + each));
    }
  return Promise.all(paths.map(async (path) => (await tree.read(path)) ?? ''));
}

/** What the author of a description says in their own words. Headings stay, since they tell a plan from a report. */
export function ownWords(description: string, templates: readonly string[]): string {
  const given = new Set(templates.flatMap((text) => linesOf(visible(text))).map(wordingOf));
  let [isInChecklist, isInQuote] = [false, false];
  return linesOf(visible(description))
    .filter((line) => {
      isInQuote = /^\s*>/.test(line) || (isInQuote && !STARTS_BLOCK.test(line));
      if (isInQuote) return false;
      // A template may live in another repository, where only its heading gives it away.
      if (CHECK_BOX.test(line)) return !isInChecklist && !given.has(wordingOf(line));
      if (HEADING.test(line)) isInChecklist = /check ?list/i.test(line);
      return HEADING.test(line) || /^\s*(```|~~~|$)/.test(line) || !given.has(wordingOf(line));
    })
    .join('\n');
}
