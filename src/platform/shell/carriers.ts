import { posix } from 'node:path';
import { type Field, joined, literal, type Source, spaced, unknown } from './fields.ts';
import { inlineScript, programOf, SHELLS } from './wrappers.ts';

// Programs that print, or hand on, what the command line spells out.

/** What flows into a command: the text where it is known, and the pipeline that prints it. */
export interface Stream {
  text?: Field;
  sources: Source[];
}

export const textsOf = (fields: readonly Field[]): string[] => fields.map(({ text }) => text);

function printf([format, ...values]: Field[]): Field {
  const pieces = (format?.text ?? '').replace(/\\[n0]/g, '\n').split(/%[sbdq]/);
  const printed: Field[] = [];
  do {
    for (const [at, piece] of pieces.entries()) printed.push(...(at > 0 ? values.splice(0, 1) : []), literal(piece));
  } while (values.length > 0 && pieces.length > 1);
  return format?.isUnknown ? format : joined(printed);
}

export interface ShellFolders {
  cwd?: string;
  /** The top of the working tree, if it is known. */
  root?: string;
}

/** What a command prints, for the few whose words tell. */
export function printedBy(
  fields: readonly Field[],
  input: Field | undefined,
  { cwd, root }: ShellFolders,
): Field | undefined {
  const words = textsOf(fields);
  const [program, operands] = [programOf(words), fields.slice(1).filter(({ text }) => !/^-\w+$/.test(text))];
  const path = operands.length === 1 && !operands[0]?.isUnknown ? operands[0]?.text : undefined;
  if (program === 'echo') {
    const text = spaced(fields.slice(/^-[neE]+$/.test(words[1] ?? '') ? 2 : 1));
    return /^-n?e/.test(words[1] ?? '') ? { ...text, text: text.text.replaceAll('\\n', '\n') } : text;
  }
  if (program === 'printf') return printf(fields.slice(1));
  if (program === 'tee' || (program === 'cat' && operands.every(({ text }) => text === '-'))) return input;
  // It stands for a new name, under which nothing exists yet.
  if (program === 'mktemp') return literal('/tmp/tmp.XXXXXXXXXX');
  if (program === 'pwd' && cwd) return literal(cwd);
  if (path && (program === 'dirname' || program === 'basename')) return literal(posix[program](path));
  if (path && cwd && program === 'realpath') return literal(posix.resolve(cwd, path));
  const line = words.join(' ');
  if (line === 'git rev-parse --show-toplevel' && root && `${cwd}/`.startsWith(`${root}/`)) return literal(root);
  if (/^git (branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)$/.test(line))
    return literal('HEAD');
  return undefined;
}

/** The items that `xargs` or `read` takes from a stream. */
export function itemsOf({ text, sources }: Stream): Field[] {
  if (!text || text.isUnknown || text.isGlob) return [unknown('{}', sources)];
  return text.text.split(/\s+/).filter(Boolean).map(literal);
}

/** The name under which a script that `xargs -I` or `find -exec` starts is given its item. */
export const ITEM = '_item';

/** Puts an item where the mark stands. */
export function withItem(fields: readonly Field[], mark: string, item: Field): Field[] {
  const script = inlineScript(textsOf(fields));
  return fields.map((field) => {
    if (!field.text.includes(mark)) return field;
    if (field.text === script) return literal(script.replaceAll(`'${mark}'`, mark).replaceAll(mark, `\${${ITEM}}`));
    return joined(field.text.split(mark).flatMap((piece, at) => (at > 0 ? [item, literal(piece)] : literal(piece))));
  });
}

/** The mark of `xargs -I`, among the words in front of the command. */
export function xargsMark(leading: readonly string[]): string | undefined {
  const options = leading.slice(leading.findIndex((word) => programOf([word]) === 'xargs'));
  const at = options.findIndex((word) => /^(-[0rt]*[IJi]|--replace)/.test(word));
  const [, letter, attached] = /^(?:-[0rt]*([IJi])|--replace=?)(.*)$/.exec(options[at] ?? '') ?? [];
  return at < 0 ? undefined : attached || (letter && letter !== 'i' ? options[at + 1] : '{}');
}

/** Each command that a `find` starts, with the same search made to print what that command is given. */
export function startedByFind(fields: readonly Field[]): { command: Field[]; search: Field[] }[] {
  const actions: { from: number; to: number }[] = [];
  for (let from = 0; from < fields.length; from++) {
    if (!/^-(exec|ok)(dir)?$/.test(fields[from]?.text ?? '')) continue;
    const end = fields.findIndex(({ text }, at) => at > from && (text === ';' || text === '+'));
    actions.push({ from, to: end < 0 ? fields.length : end });
    from = actions.at(-1)?.to ?? from;
  }
  return actions.map((action) => ({
    command: fields.slice(action.from + 1, action.to),
    search: fields.flatMap((field, at) => {
      if (at === action.from) return literal('-print');
      if (at > action.from && at <= action.to) return [];
      return /^-print0?$/.test(field.text) ? literal('-true') : field;
    }),
  }));
}

/** The script that a command hands to a shell, with the arguments that the script gets. */
export function handedScript(fields: readonly Field[], input?: string): { text: string; args: Field[] } | undefined {
  const words = textsOf(fields);
  const program = programOf(words);
  const inline = inlineScript(words.filter((word, at) => word !== '--' || !/^-\w*c/.test(words[at - 1] ?? '')));
  if (inline !== undefined) return { text: inline, args: fields.slice(words.indexOf(inline) + 2) };
  if (/^(script|su|runuser|flock)$/.test(program)) {
    const at = words.findIndex((word) => /^(-[a-zA-Z]*c|--command)$/.test(word));
    const attached = words.find((word) => word.startsWith('--command='))?.slice('--command='.length);
    const text = attached ?? (at > 0 ? words[at + 1] : undefined);
    return text === undefined ? undefined : { text, args: [] };
  }
  const hasFile = words.slice(1).some((word, at) => !/^[-+]/.test(word) && !/^-\w*o$/.test(words[at] ?? ''));
  const readsInput = SHELLS.test(program) && (!hasFile || words.includes('-s')) && !words.includes('-n');
  if (!readsInput || input === undefined) return undefined;
  return { text: input, args: fields.slice(1).filter(({ text }) => !text.startsWith('-')) };
}
