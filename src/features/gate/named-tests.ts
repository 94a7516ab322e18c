import { basename } from 'node:path';
import { TAMPER_RULES } from '../../checks/tamper/rules.ts';
import { TESTS_RULES } from '../../checks/tests/rules.ts';
import type { Finding } from '../../core/finding.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { nameParts } from '../../languages/model/source-text.ts';

const MOST_WORDS = 2000;
/** People quote only a part of a long title. */
const TELLING_WORDS = 4;
const MENTIONS_TESTS = 'test';

const printOf = (word: string): string => fingerprint(word).slice(0, 6);
const printsOf = (text: string): string[] => nameParts(text).slice(0, MOST_WORDS).map(printOf);

/** Enough of a prompt to tell later whether it named a test, without keeping its words. */
export function wordPrints(prompt: string): string {
  const words = prompt.split(/[^\p{L}\p{N}_.-]+/u, MOST_WORDS).map((word) => word.replace(/\.+$/, ''));
  const files = words.filter((word) => word.includes('.')).map(printOf);
  return ` ${[...printsOf(prompt), /test|spec/i.test(prompt) ? MENTIONS_TESTS : '', ...files].join(' ')} `;
}

function isNamed(name: string, prompts: readonly string[]): boolean {
  const prints = printsOf(name);
  // A title of one word, such as "loads", is in many a prompt by chance.
  const isMeant = (prompt: string): boolean => prints.length > 1 || prompt.includes(MENTIONS_TESTS);
  const length = Math.min(prints.length, TELLING_WORDS);
  const stretches = prints.slice(length - 1).map((_, at) => ` ${prints.slice(at, at + length).join(' ')} `);
  return (
    prints.length > 0 && prompts.some((prompt) => stretches.some((words) => prompt.includes(words)) && isMeant(prompt))
  );
}

/** Whether the finding is about the skip or removal of tests that the person named, or whose file they did. */
export function dropsNamedTest(finding: Finding, prompts: readonly string[]): boolean {
  const drops =
    TESTS_RULES.made(finding, 'tests/no-longer-runs') ||
    TAMPER_RULES.made(finding, 'tamper/test-skipped', 'tamper/test-removed');
  if (!drops) return false;
  const titles = Array.from(finding.message.matchAll(/"(.+?)"(?=[ ,.)]|$)/g), ([, title = '']) =>
    title.split(' > ').at(-1),
  );
  const areAllListed = titles.length > 0 && !/ and \d+ more\b/.test(finding.message);
  const isFileNamed = prompts.some((prompt) => prompt.includes(` ${printOf(basename(finding.file ?? ''))} `));
  return isFileNamed || (areAllListed && titles.every((title = '') => isNamed(title, prompts)));
}
