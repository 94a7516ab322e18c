import type { DoubleQuotedChild, ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { parse } from 'unbash';

/** One word as a program receives it. */
export interface Field {
  /** What cannot be known stands as it was written, as in `$OUT/logs`. */
  text: string;
  /** The text as a glob: plain characters are escaped, and what cannot be known is `*`. */
  pattern: string;
  isGlob?: boolean;
  isUnknown?: boolean;
  /** It stands for each item that these commands, a pipeline, print. */
  listedBy?: Source[];
}

export interface Source {
  fields: Field[];
  cwd?: string;
}

export interface Variable {
  /** An array has several. */
  values: Field[];
  /** A loop's variable, which takes each match of its glob or each item of its list. */
  isEach?: boolean;
}

export interface Expander {
  variable(name: string): Variable | undefined;
  /** Follows the script of a substitution, and gives what it prints. */
  output(script: ParsedScript | undefined, text: string): Field;
}

const MOST_ALTERNATIVES = 256;
const escaped = (text: string): string => text.replace(/[\\*?[\](){}!+@|^$"]/g, '\\$&');

export function literal(text: string): Field {
  return { text, pattern: escaped(text) };
}

export function unknown(text: string, listedBy?: Source[]): Field {
  return { text, pattern: '*', isUnknown: true, listedBy };
}

export function joined(pieces: readonly Field[]): Field {
  const full = pieces.filter(({ text }) => text !== '');
  return {
    text: full.map(({ text }) => text).join(''),
    pattern: full.map(({ pattern }, at) => (pattern === '*' && full[at - 1]?.pattern === '*' ? '' : pattern)).join(''),
    isGlob: full.some(({ isGlob }) => isGlob),
    isUnknown: full.some(({ isUnknown }) => isUnknown),
    listedBy: full.length === 1 || (full.length === 2 && full[1]?.text === '/') ? full[0]?.listedBy : undefined,
  };
}

export function spaced(fields: readonly Field[]): Field {
  return joined(fields.flatMap((field, at) => (at > 0 ? [literal(' '), field] : field)));
}

function alternativesOf(braces: string): string[] {
  const [, from, to] = /^\{(\d{1,3})\.\.(\d{1,3})\}$/.exec(braces)?.map(Number) ?? [];
  if (from !== undefined && to !== undefined)
    return Array.from({ length: Math.abs(to - from) + 1 }, (_, at) => String(Math.min(from, to) + at));
  const found = [''];
  let depth = 0;
  for (const [token] of braces.slice(1, -1).matchAll(/"[^"]*"|'[^']*'|\\?[\s\S]/g)) {
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (token === ',' && depth === 0) found.push('');
    else found[found.length - 1] += token;
  }
  return found;
}

/** `a/{b,c}` gives `a/b` and `a/c`. Braces that give too many words stay, and count as unknown. */
function withoutBraces(word: Word, room: number = MOST_ALTERNATIVES): Word[] {
  const parts = word.parts ?? [];
  const at = parts.findIndex(({ type }) => type === 'BraceExpansion');
  const alternatives = at < 0 ? [] : alternativesOf(parts[at]?.text ?? '');
  if (alternatives.length < 2 || alternatives.length > room) return [word];
  return alternatives.flatMap((alternative) => {
    const command = parse(`: ${parts.map(({ text }, index) => (index === at ? alternative : text)).join('')}`)
      .commands[0]?.command;
    const inner = command?.type === 'Command' ? command.args[0] : undefined;
    return inner?.type === 'Word' ? withoutBraces(inner, room / alternatives.length) : [];
  });
}

function parameter(part: ParameterExpansionPart, shell: Expander): Variable | undefined {
  const { operation, index, prefix } = part;
  const found = prefix || (index && !/^[@*]$/.test(index.text)) ? undefined : shell.variable(part.parameter);
  if (!operation) return found;
  if (operation.type !== 'Default') return undefined;
  const other = { values: [fieldOf(operation.operand, shell)] };
  const isSet = found && (found.values[0]?.text || !operation.operator.startsWith(':'));
  if (operation.operator.endsWith('+')) return isSet ? other : { values: [literal('')] };
  return isSet ? found : operation.operator.endsWith('?') ? undefined : other;
}

/** An unquoted value is split at spaces, and its wildcards are live. */
function split(value: Field): Field[] {
  if (value.isUnknown) return [value];
  return value.text.split(/\s+/).map((text) => {
    const isGlob = /[*?]/.test(text);
    return { text, isGlob, pattern: escaped(text).replace(/\\([*?])/g, '$1') };
  });
}

/** More than one field means that the word is split there. */
function expanded(part: WordPart | DoubleQuotedChild, shell: Expander, isQuoted: boolean): Field[] {
  if (part.type === 'Glob' || part.type === 'ExtendedGlob')
    return [{ text: part.text, pattern: part.text, isGlob: true }];
  if ('value' in part) return [literal(part.value)];
  let found: Variable | undefined;
  if (part.type === 'SimpleExpansion') found = shell.variable(part.text.slice(1));
  if (part.type === 'ParameterExpansion') found = parameter(part, shell);
  if (part.type === 'CommandExpansion') found = { values: [shell.output(part.script, part.text)] };
  if (part.type === 'ProcessSubstitution') return [unknown(part.text, shell.output(part.script, part.text).listedBy)];
  if (!found) return [unknown(part.text)];
  const { values, isEach } = found;
  const named = values.map((value) =>
    value.isUnknown && value.pattern === '*' ? { ...value, text: part.text } : value,
  );
  if (isEach) return named;
  return isQuoted ? named.map((value) => ({ ...value, listedBy: undefined })) : named.flatMap(split);
}

function partsOf({ parts, value }: Pick<Word, 'parts' | 'value'>, shell: Expander, isQuoted: boolean): Field[][] {
  return (
    parts?.flatMap((part) =>
      part.type === 'DoubleQuoted' || part.type === 'LocaleString'
        ? part.parts.map((inner) => expanded(inner, shell, true))
        : [expanded(part, shell, isQuoted)],
    ) ?? [[literal(value)]]
  );
}

function withHome(field: Field, written: string, shell: Expander): Field {
  const [, user] = /^~([\w.-]*)(\/|$)/.exec(written) ?? [];
  if (user === undefined) return field;
  const home = (user === '' && shell.variable('HOME')?.values[0]) || unknown(`~${user}`);
  const [text, pattern] = [field.text.slice(user.length + 1), field.pattern.slice(user.length + 1)];
  return joined([home, { ...field, text, pattern }]);
}

/** A word that the shell neither splits nor matches against files, such as an assigned value or a here-document. */
export function fieldOf(word: Pick<Word, 'parts' | 'value' | 'text'>, shell: Expander): Field {
  const isGlobWritten = word.parts?.some(({ type }) => type.endsWith('Glob'));
  const field = withHome(joined(partsOf(word, shell, true).map(spaced)), word.text, shell);
  return isGlobWritten && !field.isUnknown ? literal(field.text) : field;
}

/** The fields that a word of a command becomes. Globs are marked, and not matched. */
export function fieldsOf(written: Word, shell: Expander): Field[] {
  return withoutBraces(written).flatMap((word) => {
    const groups: Field[][] = [[]];
    for (const [first, ...rest] of partsOf(word, shell, false)) {
      if (first) groups.at(-1)?.push(first);
      groups.push(...rest.map((field) => [field]));
    }
    const fields = groups.map((group, at) => (at === 0 ? withHome(joined(group), word.text, shell) : joined(group)));
    return fields.filter(({ text }) => text !== '' || (/["']/.test(word.text) && !word.text.includes('@')));
  });
}
