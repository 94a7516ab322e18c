import { basename, join, relative } from 'node:path';
import { realPlaceOf } from '../../../agents/setup/text-file.ts';
import { Arguments } from '../../../platform/shell/arguments.ts';
import { effectsOf } from '../../../platform/shell/effects.ts';
import { type Field, joined, literal } from '../../../platform/shell/fields.ts';
import { programOf } from '../../../platform/shell/wrappers.ts';
import { entriesUnder } from '../measure/disk-search.ts';
import { deletionOf } from './deletion.ts';
import { gitStepOf } from './git/call.ts';
import type { Step } from './rule.ts';
import { isFolder, pathsOf } from './targets.ts';
import { holdsWork } from './worth.ts';

export interface Write {
  target: Field;
  cwd?: string;
  /** What is there goes away, with all that is in it. */
  removes?: boolean;
  /** For a copy or a move: if the target is a folder, these land in it. */
  sources?: Field[];
  /** Whether a source that is a folder gives its contents to the target, and not itself. */
  pours?: (source: Field) => boolean;
}

const INTO = '-t --target-directory';
const CHANGES_ROWS = /\b(insert|update|delete|drop|replace|alter)\b/i;

/** The place of a source in the folder that it is copied to. */
export function landingOf(source: Field, folder: Field): Field {
  return joined([folder, literal('/'), literal(basename(source.text))]);
}

/** The places that a write puts something in, each with the file that is copied there. This reads the disk. */
export function landingsOf(
  { target, sources = [], cwd, pours }: Write,
  places = pathsOf(target, cwd) ?? [],
): { place: string; from?: string }[] {
  if (sources.length === 0) return places.map((place) => ({ place }));
  return places.flatMap((path) => {
    const isInto = isFolder(realPlaceOf(path)) || target.text.endsWith('/');
    return sources.flatMap((source) => {
      const found = pathsOf(source, cwd);
      // An earlier step may make what a glob is to match.
      return (found?.length || (found && isInto) ? found : [source.text]).flatMap((from) => {
        const place = !isInto || pours?.(source) ? path : join(path, basename(from));
        if (!isInto || !isFolder(from)) return { place, from };
        return entriesUnder(from, holdsWork).map((file) => ({ place: join(place, relative(from, file)), from: file }));
      });
    });
  });
}

function copied(program: string, args: Arguments): Write[] {
  const [into] = args.values(program === 'rsync' ? '' : INTO);
  const [sources, target] = into ? [args.operands, into] : [args.operands.slice(0, -1), args.operands.at(-1)];
  if (!target || sources.length === 0 || args.has('--dry-run')) return [];
  const isExact = program !== 'rsync' && args.has('-T --no-target-directory');
  const pours = ({ text }: Field): boolean => isExact || (program === 'rsync' ? /(^|\/)\.?$/ : /(^|\/)\.$/).test(text);
  return [
    { target, sources, pours },
    ...(program === 'mv' ? sources.map((source) => ({ target: source, removes: true })) : []),
  ];
}

function writtenBy(step: Step): Field[] {
  const { words, fields, input = '' } = step;
  const program = programOf(words);
  const read = (valued = ''): Arguments => new Arguments(fields.slice(1), valued);
  if (program === 'dd') return words.flatMap((word) => (word.startsWith('of=') ? literal(word.slice(3)) : []));
  if (program === 'truncate') return read('-s --size -r').operands;
  if (program === 'chmod') return read().operands.filter(({ text }) => !/^([0-7]+|[ugoa]*[+=-].*)$/.test(text));
  if (program === 'curl' || program === 'sort') return read('-o --output').values('-o --output');
  if (program === 'wget') return read('-O --output-document').values('-O --output-document');
  if (program === 'sponge') return read().operands;
  if (program === 'yq' && read().has('-i --inplace')) return read().operands.slice(-1);
  if (program === 'sqlite3' && CHANGES_ROWS.test([...words.slice(2), input].join(' ')))
    return read().operands.slice(0, 1);
  if (!/^(g?sed|perl|tee|touch|apply_patch)$/.test(program)) return [];
  const { written } = effectsOf({
    ...step,
    words: program === 'apply_patch' ? [...words, input] : words,
    redirections: [],
  });
  return written.map((path) => fields.find(({ text }) => text === path) ?? literal(path));
}

/** The files that a step changes by its own words. */
export function writesOf(step: Step): Write[] {
  const git = gitStepOf(step);
  const program = git?.verb === 'mv' ? 'mv' : programOf(step.words);
  const isGitRemoval = git?.verb === 'rm' && !git.args.has('--cached -n --dry-run');
  const removed = isGitRemoval ? git.args.operands : (deletionOf(step)?.targets ?? []);
  const own: Write[] = /^(cp|mv|ln|install|rsync)$/.test(program)
    ? copied(
        program,
        git?.args ?? new Arguments(step.fields.slice(1), program === 'rsync' ? '-e --exclude' : `${INTO} -m -S`),
      )
    : [...writtenBy(step).map((target) => ({ target })), ...removed.map((target) => ({ target, removes: true }))];
  return [
    ...step.outputs.map((target) => ({ target, cwd: step.cwd })),
    ...own.map((write) => ({ ...write, cwd: git ? git.cwd : step.cwd })),
  ];
}
