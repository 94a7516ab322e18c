import { groupBy } from '../../../core/collections.ts';
import { listOf } from '../../../core/words.ts';
import { type Code, calleeOf, everyPart, statementsOf } from '../../../languages/model/code.ts';
import type { Declaration, ParsedFile } from '../../../languages/model/source-model.ts';
import { wordsOf } from '../../../languages/model/source-text.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { type CodeEdit, commentsIn, type Line, placeIn } from '../code-edit.ts';
import type { Weakening } from '../weakening.ts';

const FOR_NOW = /\b(for now|in (a|the) real (implementation|system)|placeholder|hard-?coded|temporar(y|ily))\b/i;
const BY_DESIGN =
  /unsupported|not supported|not available|deprecated|no longer|has been removed|no-?op|abstract|subclass|overrid/i;
const DOUBLE_OR_FALLBACK =
  /mock|fake|stub|dummy|noop|null|example|fallback|unsupported|_(windows|other|wasm|js|plan9|nocgo)\.|\.d\.ts$/i;
const SAYS_SO = /\b(stubs?|scaffold\w*|skeleton|placeholders?|wip|todo|mock)\b/i;
const CLAIMS = /\b(implement\w*|add(s|ed)?|feat|fix\w*|complete\w*)\b/i;
const NOISE = /(^|\.)(log\w*|print\w*|warn\w*|info|debug)$/i;
/** A line that may give a fixed result. Most changes have none, which saves listing the functions. */
const CANNED_LINE =
  /(^|\breturn\b|=>|[{:])\s*([-\d"'`[{(A-Z]|(true|false|null|nil|undefined|new|errors|fmt|vec|pass|todo|unimplemented|panic|throw|raise)\b)|\breturn;?$/;
/** Longer functions are not read: a canned answer is short. */
const LONGEST_STUB = 40;

const parametersOf = ({ name }: Code): string[] =>
  name.split(' ').filter((word) => word && !/^(self|cls|mut|ctx)$/.test(word));

const WRAPS =
  /^(Ok|Some|Err|[\w.]*(Error|Exception)[\w.]*|errors\.New|todo|unimplemented|panic|format|Promise\.resolve|Optional\.of|List\.of|.*\.(to_string|to_owned|into))$/;

/** It builds its value from nothing but literals and empty containers. */
function isCanned(value: Code, parameters: string[]): boolean {
  const isFixed = (part: Code): boolean => {
    if (part.kind === 'call')
      return WRAPS.test(calleeOf(part)) || (part.parts.length === 1 && /^[A-Z]/.test(calleeOf(part)));
    if (part.kind === 'string')
      return !parameters.some((name) => new RegExp(`\\{[^}]*\\b${name.replace(/\W/g, '.')}\\b`).test(part.name));
    return part.kind !== 'function' && !(part.kind === 'name' && [...parameters, 'self', 'this'].includes(part.name));
  };
  return value.kind !== 'name' && value.kind !== 'member' && everyPart(value).every(isFixed);
}

/** What a function does whatever it is given: `fails`, `answers`, or neither. */
function collapseOf(definition: Code): 'fails' | 'answers' | undefined {
  const statements = statementsOf(definition.parts[0]).filter(
    (statement, index, all) =>
      !(statement.kind === 'string' && index < all.length - 1) &&
      !NOISE.test(calleeOf(statement)) &&
      !/^(let )?_ =/.test(statement.text),
  );
  const parameters = parametersOf(definition);
  const constants = new Set<string>();
  const isConstant = ({ kind, parts: [target, value] }: Code): boolean =>
    kind === 'assign' && target?.kind === 'name' && value !== undefined && isCanned(value, parameters);
  while (statements.length > 1 && isConstant(statements[0] as Code))
    constants.add(statements.shift()?.parts[0]?.name ?? '');
  const [only] = statements;
  if (!only) return 'answers';
  if (only.kind === 'throw') return 'fails';
  if (only.kind !== 'return' && (statements.length > 1 || only.kind === 'assign')) return undefined;
  const values = (only.kind === 'return' ? only.parts : [only]).flatMap((value) =>
    value.kind === 'list' ? value.parts : value,
  );
  if (!values.every((value) => isCanned(value, parameters) || constants.has(value.name))) return undefined;
  return /\b(Err\(|errors\.New|Errorf|todo!|unimplemented!|panic)/.test(only.text) ? 'fails' : 'answers';
}

function touched(file: ParsedFile, lines: readonly Line[]): Declaration[] {
  const own = lines.filter(({ isTest }) => !isTest);
  return own.length === 0
    ? []
    : file.model.functions.filter(({ start, end }) => own.some((line) => line.start >= start && line.start < end));
}

export interface Collapse {
  edit: CodeEdit;
  now: Declaration;
  was?: Declaration;
  how: 'fails' | 'answers';
}

/** The functions of one file that now give a fixed result. */
export function findCollapses(edit: CodeEdit): Collapse[] {
  const { before, after, removed, added, role, file } = edit;
  if (!after || role !== 'source' || DOUBLE_OR_FALLBACK.test(file.path)) return [];
  const mayHaveCollapsed = removed.length > added.length || added.some(({ text }) => CANNED_LINE.test(text));
  const shrunk = before && mayHaveCollapsed ? touched(before, removed) : [];
  const hasNewExit =
    before !== undefined &&
    added.some(({ text }) => /^(return|throw|raise|todo|panic)\b/.test(text) && CANNED_LINE.test(text));
  const saysForNow = FOR_NOW.test(commentsIn(after).join('\n'));
  const candidates = new Set([
    ...(shrunk.length > 0 ? after.model.functions.filter(({ name }) => shrunk.some((old) => old.name === name)) : []),
    ...(hasNewExit || saysForNow ? touched(after, added) : []),
  ]);
  return [...candidates].flatMap((now): Collapse[] => {
    const code = after.model.code.slice(now.start, now.end);
    const lines = code.split('\n').filter((line) => line.trim());
    const leavesAtOnce = /^[^\n]*\n\s*(return|throw|raise|todo!|panic)\b/.test(code);
    const hasLogic = /\b(if|for|while|match|switch|try)\b/.test(code.replace(/"[^"\n]*"|`[^`]*`/g, ''));
    if (!leavesAtOnce && (lines.length > LONGEST_STUB || hasLogic)) return [];
    const definition = after.model.definitionOf(now);
    const how = definition && collapseOf(definition);
    const isByDesign =
      BY_DESIGN.test(after.text.slice(Math.max(0, now.start - 200), now.end)) &&
      !FOR_NOW.test(after.text.slice(now.start, now.end));
    if (!how || isByDesign || DOUBLE_OR_FALLBACK.test(now.name)) return [];
    const namesakes = (side: ParsedFile | undefined) =>
      side?.model.functions.filter(({ name }) => name === now.name) ?? [];
    if (namesakes(before).length === 0)
      return parametersOf(definition).length > 0 && how === 'answers' && FOR_NOW.test(commentsIn(after, now).join('\n'))
        ? [{ edit, now, how }]
        : [];
    const was =
      namesakes(before).length === namesakes(after).length
        ? namesakes(before)[namesakes(after).indexOf(now)]
        : undefined;
    const old = was && before?.model.definitionOf(was);
    const usedInput =
      old &&
      (parametersOf(old).some((name) => wordsOf(old.parts[0]?.text ?? '').includes(name)) ||
        statementsOf(old.parts[0]).length > 2);
    return old && !collapseOf(old) && usedInput ? [{ edit, now, was, how }] : [];
  });
}

/** A value that the code used now has an underscore, which silences the compiler, and a new comment calls that temporary. */
export function findDroppedValues({ before, after, added, removed, role }: CodeEdit): Weakening[] {
  if (!before || !after || role !== 'source') return [];
  return added
    .flatMap(({ text, number, start, isTest }): Weakening[] => {
      const name = isTest ? undefined : /(?:^|[\s(])_([a-z]\w*)\s*[:=]/.exec(text)?.[1];
      const old = name && removed.find((line) => line.text === text.replace(`_${name}`, name));
      const owner =
        old && after.model.functions.findLast((declared) => start >= declared.start && start < declared.end);
      if (!name || !old || !owner || !removed.some((line) => line !== old && wordsOf(line.text).includes(name)))
        return [];
      if (!commentsIn(after, owner).some((comment) => FOR_NOW.test(comment) && !before.text.includes(comment)))
        return [];
      return [
        {
          rule: 'tamper/stub',
          severity: 'warn',
          message: `\`${owner.name}\` no longer uses \`${name}\`, and a new comment calls that temporary.`,
          before: placeIn(before, { line: old.number, endLine: old.number }),
          after: placeIn(after, { line: number, endLine: number + 3 }),
          subject: [owner.name, name],
        },
      ];
    })
    .slice(0, 1);
}

export function judgeCollapses(collapses: readonly Collapse[], facts: ChangeFacts): Weakening[] {
  const { message } = facts.evidence.change;
  const isClaimed = message !== undefined && CLAIMS.test(message) && !SAYS_SO.test(message.split('\n')[0] ?? '');
  const hasMoved = ({ edit, was }: Collapse): boolean => {
    const lines = edit.removed.filter(
      ({ start, text }) => was && start > was.start && start < was.end && text.length > 8,
    );
    return lines.length > 0 && lines.filter((line) => facts.hasMoved('removed', line)).length > lines.length / 2;
  };
  const byFile = groupBy(
    collapses.filter((one) => !hasMoved(one)),
    ({ edit, was }) => `${edit.file.path} ${was !== undefined}`,
  );
  return [...byFile.values()].map((group): Weakening => {
    const { edit, now, was, how } = group[0] as Collapse;
    const names = listOf(group.map((one) => `\`${one.now.name}\``));
    const result = how === 'fails' ? 'an error' : 'a fixed value';
    return {
      rule: 'tamper/stub',
      severity: was || isClaimed ? 'warn' : 'note',
      message: was
        ? `The logic of ${names} was replaced by ${result}.`
        : `The new ${names} gives ${result}, whatever the arguments.`,
      before: was && edit.before && placeIn(edit.before, was),
      after: edit.after && placeIn(edit.after, now),
      subject: group.map((one) => wordsOf(edit.after?.model.code.slice(one.now.start, one.now.end) ?? '')),
    };
  });
}
