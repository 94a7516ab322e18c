import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { count, listOf, shorten } from '../../../core/words.ts';
import type { OpenChange } from '../../../engine/open-change.ts';
import type { MaskedFile } from '../../../services/inquiry/documents.ts';
import { cutTo, fileDocument, readMasked, tokensOf } from '../../../services/inquiry/documents.ts';
import { confirmCitation, type PromptDocument } from '../../../services/models/prompt-document.ts';
import { AGENT_FILES, type FiledRule, isAgentFile, RULE_FILES, rulesIn } from './constitution.ts';
import type { ProjectRule } from './dossier.ts';
import { isDemand, parseRules } from './rule-text.ts';
import type { Term } from './terms.ts';
import { termsIn } from './terms.ts';

export interface RulesSection {
  rules: ProjectRule[];
  documents: PromptDocument[];
  unknowns: string[];
}

const RULE_TOKENS = 1000;
const DESCRIPTION_TOKENS = 1500;
const LONGEST_LINE = 1500;
const QUOTED_LINES = 4;

export const isRuleFile = (path: string): boolean =>
  [...RULE_FILES, ...AGENT_FILES.map((name) => posix.join(posix.dirname(path), name))].some(
    (name) => name.toLowerCase() === path.toLowerCase(),
  );

/** Those of the root, and then the agents' files in the folders above the relevant files. */
function ruleFilesAmong(paths: readonly string[], relevant: readonly string[]): string[] {
  const found = paths.filter((path) => /(constitution|agents|claude)\.md$/i.test(path) && isRuleFile(path));
  const own = RULE_FILES.flatMap((name) => found.filter((path) => path.toLowerCase() === name.toLowerCase()));
  const nested = found.filter((path) => relevant.some((file) => file.startsWith(`${posix.dirname(path)}/`)));
  return [...new Set([...own, ...nested])];
}

/** CLAUDE.md is often a link to AGENTS.md. */
async function readThroughLink(opened: OpenChange, path: string): Promise<MaskedFile & { file: string }> {
  const version = await opened.reader.after.find(path);
  const target = version?.kind === 'symlink' && (await opened.objects.read(version.id))?.bytes?.toString();
  const file = target && !posix.isAbsolute(target) ? posix.join(posix.dirname(path), target) : path;
  return { file, ...(await readMasked(opened, opened.reader.after, file)) };
}

function documentOf({ id, kind, file, heading, lines }: FiledRule): PromptDocument {
  const shown = [...(heading ? [heading] : []), ...lines].flatMap((line, index, all) => {
    // A blank line between two of a rule's own is no gap, or a quote could not span it.
    const isAfterBlank = all[index - 1]?.number === line.number - 2;
    const own = { number: line.number, text: shorten(line.text, LONGEST_LINE) };
    return isAfterBlank && all[index - 1] !== heading ? [{ number: line.number - 1, text: '' }, own] : [own];
  });
  const note = kind === 'rule' ? 'a rule of the project' : 'a "never again" entry of the project';
  return { name: id, note, place: { source: 'after', file }, lines: shown };
}

/** What an agents' file says of the project may be cited as evidence, and no plan can breach it. */
function descriptionIn(
  { file, text }: { file: string; text: string },
  terms: readonly Term[],
  room: number,
): PromptDocument[] {
  const lines = parseRules(text)
    .filter((one) => !isDemand(one))
    .map((one) => ({ ...one, need: termsIn(one.words, terms).length }))
    .sort((a, b) => b.need - a.need)
    .flatMap((one) => one.lines.map((line) => ({ ...line, text: shorten(line.text, LONGEST_LINE) })));
  const document = cutTo(
    fileDocument(file, lines, 'it describes the project, and is no rule'),
    Math.min(room, DESCRIPTION_TOKENS),
  );
  return document.lines.length > 0
    ? [{ ...document, lines: document.lines.toSorted((a, b) => a.number - b.number) }]
    : [];
}

/** Where not all fit: a constitution before an agent's file, and within each those that share words with the idea. */
function byNeed(rules: readonly FiledRule[], terms: readonly Term[]): FiledRule[] {
  const need = (rule: FiledRule): number =>
    (/constitution/i.test(rule.file) ? 1000 : 0) +
    (rule.kind === 'never-again' ? 100 : 0) +
    2 * termsIn(rule.words, terms).length +
    (/\b(must|never|always|do not|don't|only)\b/i.test(rule.words) ? 1 : 0);
  const needs = new Map(rules.map((rule) => [rule, need(rule)]));
  return rules.toSorted((a, b) => (needs.get(b) ?? 0) - (needs.get(a) ?? 0));
}

export async function describeRules(
  opened: OpenChange,
  paths: readonly string[],
  { relevant, terms, room }: { relevant: readonly string[]; terms: readonly Term[]; room: number },
): Promise<RulesSection> {
  const unknowns: string[] = [];
  const files: { file: string; text: string }[] = [];
  const present = ruleFilesAmong(paths, relevant);
  for (const path of present) {
    const { file, text, unread } = await readThroughLink(opened, path);
    if (text === undefined) unknowns.push(`The rules in ${path} are not known: it is ${unread}.`);
    else if (parseRules(text).length > 0) files.push({ file, text });
    else if (!/^\s*@/.test(text)) unknowns.push(`${path} holds no rule yet.`);
  }
  const isPresent = (name: string): boolean => present.some((path) => path.toLowerCase() === name.toLowerCase());
  for (const name of RULE_FILES)
    if (!isPresent(name) && existsSync(join(opened.project.repository.root, name)))
      unknowns.push(`The rules in ${name} are not known: git does not see the file. Add it with \`git add -f\`.`);
  const all = rulesIn(files);
  if (all.length + unknowns.length === 0) unknowns.push('No rule is known: the project has no CONSTITUTION.md.');

  const kept = new Map<FiledRule, { exhibit: PromptDocument; rule: ProjectRule }>();
  const shortened: string[] = [];
  let left = room;
  for (const each of byNeed(all, terms)) {
    const whole = documentOf(each);
    const document = cutTo(whole, RULE_TOKENS);
    if (tokensOf(document) > left) continue;
    const own = document.lines.filter(({ number }) => number !== each.heading?.number);
    const citation = [own.slice(0, QUOTED_LINES), own.slice(0, 1)]
      .map((lines) => ({ exhibit: each.id, line: lines[0]?.number, quote: lines.map(({ text }) => text).join('\n') }))
      .flatMap((claimed) => confirmCitation([document], claimed) ?? [])[0];
    if (!citation) continue;
    left -= tokensOf(document);
    kept.set(each, { exhibit: document, rule: { id: each.id, kind: each.kind, citation } });
    if (document.lines.length < whole.lines.length || each.lines.some(({ text }) => text.length > LONGEST_LINE))
      shortened.push(each.id);
  }
  for (const { file } of files.filter((each, index) => files.findIndex(({ file }) => file === each.file) === index)) {
    const lines = all.filter((rule) => rule.file === file && !kept.has(rule)).map((rule) => `${rule.lines[0]?.number}`);
    if (lines.length > 0)
      unknowns.push(
        `Not shown, for lack of room: ${count(lines.length, 'rule')} of ${file} (from line ${listOf(lines)}).`,
      );
  }
  if (shortened.length > 0) unknowns.push(`Only the start of ${listOf(shortened)} is shown.`);
  const shown = all.flatMap((rule) => kept.get(rule) ?? []);
  const [notes] = files.filter(({ file }) => isAgentFile(file)).flatMap((one) => descriptionIn(one, terms, left));
  const documents = [...shown.map(({ exhibit: document }) => document), ...(notes ? [notes] : [])];
  return { rules: shown.map(({ rule }) => rule), documents, unknowns };
}
