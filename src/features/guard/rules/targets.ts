import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { realPlaceOf } from '../../../agents/setup/text-file.ts';
import { statsOf } from '../../../platform/disk.ts';
import { asStored } from '../../../platform/letter-case.ts';
import { isInside } from '../../../platform/paths.ts';
import { Arguments } from '../../../platform/shell/arguments.ts';
import { textsOf } from '../../../platform/shell/carriers.ts';
import { type Field, literal, type Source } from '../../../platform/shell/fields.ts';
import { pathOf } from '../../../platform/shell/scope.ts';
import { programOf } from '../../../platform/shell/wrappers.ts';
import { namesIn } from '../../../services/sandbox/ignored-files.ts';
import { foundBy, globMatches } from '../measure/disk-search.ts';
import type { Step } from './rule.ts';

/** These only leave items out, so what comes before them is the most that can come out. */
const FILTERS = /^(e?grep|sort|uniq|head|tail|tac)$/;

/** The folder that a step really runs in: after `cd missing; rm -r *`, that is the one before. */
export function folderOf({ cwd, cwdOtherwise, earlier }: Step): string | undefined {
  if (!cwd || !cwdOtherwise || existsSync(cwd) || cwd.includes('XXXXXX')) return cwd;
  const mayMakeIt = ({ words }: Step): boolean => !/^(cd|pushd|echo|ls|cat|pwd|rm|set)$/.test(programOf(words));
  return earlier.some(mayMakeIt) ? cwd : cwdOtherwise;
}

/** Links on the way to a path are followed, and a link at its end is not. */
function placeOf(path: string): string {
  return asStored(join(realPlaceOf(dirname(path)), basename(path)));
}

/** The folders that a `find` starts from. */
export function startsOf(fields: readonly Field[]): Field[] {
  const rest = fields.slice(1).filter(({ text }) => !/^-[HLPEdx]$/.test(text));
  const end = rest.findIndex(({ text }) => /^[-(!]/.test(text));
  return end === 0 || rest.length === 0 ? [literal('.')] : rest.slice(0, end < 0 ? undefined : end);
}

function allPathsOf(fields: readonly Field[], cwd: string | undefined): string[] | undefined {
  const found = fields.map((field) => pathsOf(field, cwd));
  return found.includes(undefined) ? undefined : found.flatMap((paths) => paths ?? []);
}

function listed(sources: readonly Source[]): string[] | undefined {
  const source = sources.findLast(({ fields }, at) => at === 0 || !FILTERS.test(programOf(textsOf(fields))));
  if (!source?.cwd) return undefined;
  const { fields, cwd } = source;
  const program = programOf(textsOf(fields));
  if (program === 'find') {
    const starts = startsOf(fields);
    const args = fields.slice(1).map((field) => {
      const isOpen = field.isUnknown || (field.isGlob && starts.includes(field));
      return !isOpen ? [field.text] : starts.includes(field) ? pathsOf(field, cwd) : undefined;
    });
    if (args.some((each) => each?.length === 0)) return [];
    return args.includes(undefined)
      ? undefined
      : foundBy(
          args.flatMap((each) => each ?? []),
          cwd,
        );
  }
  if (program !== 'ls') return undefined;
  const args = new Arguments(fields.slice(1));
  if (args.operands.length > 0) return allPathsOf(args.operands, cwd);
  return namesIn(cwd).flatMap((name) => (name.startsWith('.') && !args.has('-a -A') ? [] : join(cwd, name)));
}

/** The most that a word can stand for, or undefined if it could be anything. In `logs/$DAY`, that is `logs/*`. */
export function pathsOf(field: Field, cwd: string | undefined): string[] | undefined {
  if (field.text === '') return [];
  if (field.listedBy) return listed(field.listedBy);
  const path = pathOf(field, cwd);
  if (path) return [/\/\.?$/.test(field.text) ? asStored(realPlaceOf(path)) : placeOf(path)];
  if ((field.isUnknown && field.pattern.startsWith('*')) || (!cwd && !field.pattern.startsWith('/'))) return undefined;
  return globMatches(field.pattern, cwd ?? '/').map(placeOf);
}

/** A move or a copy. */
interface Transfer {
  sources: string[];
  /** The sources as written, since a glob may match only what an earlier step makes. */
  spelled: string[];
  destination?: string;
  isMove: boolean;
}

/** Every later step asks about a step again, and the answer costs looks at the disk. */
const transfers = new WeakMap<object, Transfer | undefined>();

function transfersBefore({ earlier }: Pick<Step, 'earlier'>): Transfer[] {
  return earlier.flatMap((step) => {
    if (!transfers.has(step)) transfers.set(step, transferOf(step));
    return transfers.get(step) ?? [];
  });
}

function transferOf({ words, fields, cwd, fate }: Step['earlier'][number]): Transfer | undefined {
  if (!/^(mv|cp)$/.test(programOf(words)) || fate === 'swallowed') return undefined;
  const args = new Arguments(fields.slice(1), '-t --target-directory');
  const sources = [...args.operands];
  const target = args.values('-t --target-directory')[0] ?? sources.pop();
  return {
    sources: sources.flatMap((field) => (field.isUnknown ? [] : (pathsOf(field, cwd) ?? []))),
    spelled: sources.map(({ text }) => placeOf(resolve(cwd ?? '/', text))),
    destination: target && !target.isUnknown ? pathsOf(target, cwd)?.[0] : undefined,
    isMove: programOf(words) === 'mv',
  };
}

/** Whether a transfer ends in a deleted path, and no later one takes anything out of there. */
function endsIn(deleted: readonly string[], all: readonly Transfer[], at: number): boolean {
  const destination = all[at]?.destination;
  if (!destination || !deleted.some((path) => isInside(destination, path))) return false;
  return !all.slice(at + 1).some(({ spelled }) => spelled.some((path) => isInside(path, destination)));
}

/** Whether an earlier step moves a path away, or copies it, to a place that is not among the `deleted`. */
export function keptEarlier(step: Pick<Step, 'earlier'>, deleted: readonly string[] = []): (path: string) => boolean {
  const kept = transfersBefore(step).flatMap((each, at, all) => (endsIn(deleted, all, at) ? [] : each.sources));
  return (path) => kept.some((source) => isInside(path, source));
}

/** What earlier steps move into the `deleted` paths, by where it is now. */
export function movedInto(step: Step, deleted: readonly string[]): string[] {
  return transfersBefore(step).flatMap((each, at, all) =>
    each.isMove && endsIn(deleted, all, at) ? each.sources : [],
  );
}

export function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() === true;
}
