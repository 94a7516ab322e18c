import type { ChangedFile } from '../../core/change.ts';
import type { FileSpan } from '../../core/citation.ts';
import { without } from '../../core/collections.ts';
import type { ParsedFile, Span } from '../../languages/model/source-model.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import type { FileRole } from '../../tools/file-roles.ts';

export interface Line {
  number: number;
  /** The offset of its first word. */
  start: number;
  /** Trimmed, and without comments. */
  text: string;
  /** It lies in a test file, or in a source file's test module. */
  isTest: boolean;
}

/** One changed file in a language that Readback parses. */
export interface CodeEdit {
  file: ChangedFile;
  role: FileRole;
  before?: ParsedFile;
  after?: ParsedFile;
  /** Lines of code on one side only. A line that moved or was indented is on both. */
  added: Line[];
  removed: Line[];
  addsMocks: boolean;
}

const GENERATED = /^.{0,200}(@generated|code generated .*do not edit|auto-?generated)/im;
const NOT_THE_PROJECTS =
  /(^|\/)(vendor|third[_-]party|node_modules|dist|testdata|fixtures?|__fixtures__|generated)\/|\.min\.js$|_pb2\.py$|\.pb\.go$/;

function linesOf(reader: ChangeReader, file: ParsedFile | undefined): Line[] {
  const isTestFile = file !== undefined && reader.isTestSide(file.path);
  const lines: Line[] = [];
  let offset = 0;
  for (const [index, raw] of (file?.model.code.split('\n') ?? []).entries()) {
    const text = raw.trim();
    const start = offset + raw.length - raw.trimStart().length;
    const isTest =
      isTestFile || file?.model.inlineTests.some((span) => start >= span.start && start < span.end) === true;
    if (text) lines.push({ number: index + 1, start, text, isTest });
    offset += raw.length + 1;
  }
  return lines;
}

/** Undefined for generated, vendored and fixture code, which nobody keeps by hand. */
export async function readEdit(reader: ChangeReader, file: ChangedFile): Promise<CodeEdit | undefined> {
  if (NOT_THE_PROJECTS.test(file.path)) return undefined;
  const [before, after] = await Promise.all([reader.parse(file.before), reader.parse(file.after)]);
  // The base decides, so that a new header cannot hide an edit.
  if (GENERATED.test((before ?? after)?.text.slice(0, 600) ?? '')) return undefined;
  const [old, now] = [linesOf(reader, before), linesOf(reader, after)];
  const textOf = ({ text }: Line): string => text;
  const added = without(now, old, textOf);
  return {
    file,
    role: reader.roleOf(file.path),
    before,
    after,
    added,
    addsMocks: added.some(({ text }) => /mock|spy|patch|stub|setattr/i.test(text)),
    removed: without(old, now, textOf),
  };
}

export function placeIn({ path, text }: ParsedFile, { line, endLine }: Pick<Span, 'line' | 'endLine'>): FileSpan {
  return { path, text, line, endLine };
}

export function commentsIn({ text, model }: ParsedFile, within?: Span): string[] {
  const inside = model.comments.filter(({ start }) => !within || (start >= within.start && start <= within.end + 200));
  return inside.filter(({ line }) => !within || line <= within.endLine).map(({ start, end }) => text.slice(start, end));
}

/** Both are in source order. */
export function linesOutside(tests: readonly Span[], lines: readonly Line[]): Line[] {
  let [next, end] = [0, 0];
  return lines.filter(({ start, isTest }) => {
    for (let test = tests[next]; test && test.start <= start; test = tests[++next]) end = Math.max(end, test.end);
    return isTest && start >= end;
  });
}
