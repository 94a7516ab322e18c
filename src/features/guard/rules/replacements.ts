import { basename, resolve } from 'node:path';
import { realPlaceOf } from '../../../agents/setup/text-file.ts';
import { patternFinder } from '../../../core/globs.ts';
import { statsOf } from '../../../platform/disk.ts';
import { Arguments } from '../../../platform/shell/arguments.ts';
import { printedBy } from '../../../platform/shell/carriers.ts';
import { type Field, literal } from '../../../platform/shell/fields.ts';
import { programOf } from '../../../platform/shell/wrappers.ts';
import { readText } from '../measure/files.ts';
import { gitStepOf } from './git/call.ts';
import type { Step } from './rule.ts';
import { folderOf, pathsOf } from './targets.ts';
import { landingsOf, type Write, writesOf } from './writes.ts';

/** A file whose whole content gives way to another. */
export interface Replacement {
  /** With links followed. */
  path: string;
  /** Undefined where only running the command would tell. */
  text(): string | undefined;
  /** The agent wrote the new text, or has it made from the old. */
  isWritten?: boolean;
}

/** `find` reads the disk. */
interface Overwrite {
  target: Field;
  find(): Replacement[];
}

const SPARES: Record<string, string> = {
  cp: '-n --no-clobber -b --backup -i --interactive',
  mv: '-n --no-clobber -b --backup -i --interactive',
  install: '-b --backup -d',
  rsync: '-n --dry-run --ignore-existing -b --backup',
  tee: '-a --append',
};
const REPLACES = /^(cp|mv|install|rsync|ln|tee|dd|truncate|curl|wget)$/;
const TRUNCATES = /^(&?>|>\||>&)$/;

const names = ({ words, cwd }: Step, path: string): boolean =>
  words.slice(1).some((word) => word.includes(basename(path)) && realPlaceOf(resolve(cwd ?? '/', word)) === path);

/** As in `[ -f .env ] || cp .env.example .env`. */
function isOnlyIfAbsent({ earlier }: Step, path: string): boolean {
  const looks = ({ words, fate }: Step): boolean =>
    /^(test|\[\[?|ls|stat|cat)$/.test(words[0] ?? '') && (fate === 'handled' || words.includes('!'));
  return earlier.some((step) => looks(step) && names(step, path));
}

/** What a step prints, where its words tell. */
function printed(step: Step): Omit<Replacement, 'path'> {
  const { words, fields, input, cwd, earlier } = step;
  if (/^(:|true|truncate|)$/.test(programOf(words))) return { text: () => '' };
  const text = printedBy(fields, input === undefined ? undefined : literal(input), { cwd })?.text;
  if (text !== undefined) return { text: () => text, isWritten: true };
  const files = programOf(words) === 'cat' ? fields.slice(1).flatMap((field) => pathsOf(field, cwd) ?? []) : [];
  const [only] = files;
  if (only && files.length === 1) return copyOf(only, step);
  const before = earlier.at(-1);
  return programOf(words) === 'tee' && before?.fate === 'piped' ? printed(before) : { text: () => undefined };
}

/** The line itself may write the source first. */
function copyOf(source: string, { earlier }: Step): Omit<Replacement, 'path'> {
  const writer = earlier.findLast(({ outputs, cwd }) => outputs.some((field) => pathsOf(field, cwd)?.includes(source)));
  return writer ? printed(writer) : { text: () => (source === '/dev/null' ? '' : readText(source)) };
}

function replacementsOf(write: Write, step: Step, isPrinted: boolean): Replacement[] {
  const excluded = programOf(step.words) === 'rsync' ? new Arguments(step.fields, '--exclude').values('--exclude') : [];
  const isExcluded = patternFinder(excluded.map(({ text }) => `**/${text.replace(/^\//, '')}`));
  // What a wildcard would match says nothing of the one file that an unknown word names.
  if (write.target.isUnknown && !write.target.listedBy) return [];
  return landingsOf({ ...write, cwd: write.cwd === step.cwd ? folderOf(step) : write.cwd }).flatMap(
    ({ place, from }) => {
      const path = realPlaceOf(place);
      if (!statsOf(path)?.isFile() || from === path || isExcluded(place.slice(1)) || isOnlyIfAbsent(step, path))
        return [];
      if (!from) return { path, ...(isPrinted ? printed(step) : { text: () => undefined }) };
      const isNew = step.earlier.some(({ outputs, cwd }) =>
        outputs.some((field) => pathsOf(field, cwd)?.includes(from)),
      );
      // As in `jq . a.json > tmp && mv tmp a.json`.
      if (isNew && step.earlier.some((each) => gitStepOf(each) === undefined && names(each, path))) return [];
      return statsOf(from) || step.earlier.length > 0 ? { path, ...copyOf(from, step) } : [];
    },
  );
}

/** The writes of a step that leave nothing of what was there. */
export function overwritesOf(step: Step): Overwrite[] {
  const program = programOf(step.words);
  if (step.outputs.length === 0 && !REPLACES.test(program)) return [];
  const args = new Arguments(step.fields.slice(1), program === 'rsync' ? '-e --exclude' : '-s --size');
  const isForced = /^(cp|mv)$/.test(program) && args.has('-f --force') && !args.has('-n --no-clobber -b --backup');
  const spares =
    (args.has(SPARES[program] ?? '') && !isForced) ||
    step.words.some((word) => /^(--update=none|conv=.*notrunc)/.test(word)) ||
    (program === 'ln' && !args.has('-f --force')) ||
    (program === 'truncate' && args.values('-s --size')[0]?.text !== '0');
  const truncated = step.redirections.flatMap(({ operator, target }) => (TRUNCATES.test(operator) ? target : []));
  return writesOf(step).flatMap((write) => {
    const isRedirected = step.outputs.includes(write.target);
    const replaces = isRedirected ? truncated.includes(write.target.text) : REPLACES.test(program) && !spares;
    if (!replaces || write.removes || (program === 'rsync' && /^[^/]+:/.test(write.target.text))) return [];
    const isPrinted = isRedirected || program === 'tee' || program === 'truncate';
    return { target: write.target, find: () => replacementsOf(write, step, isPrinted) };
  });
}
