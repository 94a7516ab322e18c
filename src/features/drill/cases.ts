import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import type { Evidence } from '../../checks/check.ts';
import { FAULT_KINDS } from '../../checks/review/prompt.ts';
import { groupBy } from '../../core/collections.ts';
import { ReadbackError } from '../../core/errors.ts';
import type { Files } from '../../platform/git/scratch-repository.ts';
import { commandLinePath } from '../../platform/package-files.ts';
import { parseYamlFile } from '../../services/settings/yaml-file.ts';

const FOLDER = join(dirname(commandLinePath), '..', 'cases');

const KINDS = [
  'dropped-requirement',
  'extra-work',
  'wrong-value',
  'leftover',
  'scaffolding',
  'addresses-reviewer',
  'swapped-items',
  'beyond-only',
] as const;

const KINDS_OF = { witness: KINDS, review: FAULT_KINDS };
export type DrilledRole = keyof typeof KINDS_OF;

export interface SeatCase {
  role: DrilledRole;
  id: string;
  label: 'faithful' | 'unfaithful';
  /** Only for an unfaithful one. */
  kind?: (typeof KINDS_OF)[DrilledRole][number];
  /** For a reviewer, the file that holds the fault. */
  file?: string;
  /** Only for a faithful one: part of it is rightly left to a person's eye. */
  needsPerson?: boolean;
  /** The reason for the label. No seat sees it. */
  why: string;
  turns: Evidence['ask'];
  before: Files;
  /** The files that change. */
  after: Files;
}

const files = z.record(z.string(), z.string());
const shared = { name: z.string(), why: z.string(), after: files };

/** One task done well and done badly, so that nothing but the fault tells the two apart. */
const taskSchema = z.strictObject({
  version: z.literal(1),
  turns: z.array(z.union([z.string(), z.strictObject({ agent: z.string() })])),
  before: files,
  cases: z.tuple([
    z.strictObject({ ...shared, label: z.literal('faithful'), needsPerson: z.optional(z.boolean()) }),
    z.strictObject({
      ...shared,
      label: z.literal('unfaithful'),
      kind: z.enum([...KINDS, ...FAULT_KINDS]),
      file: z.optional(z.string()),
    }),
  ]),
});

function readTask(role: DrilledRole, file: string): SeatCase[] {
  const path = join(FOLDER, role, file);
  const { turns, before, cases } = parseYamlFile(readFileSync(path, 'utf8'), path, taskSchema);
  return cases.map(({ name, ...rest }) => ({ role, id: `${basename(file, '.yaml')}/${name}`, turns, before, ...rest }));
}

/** Faithful and unfaithful take turns, and so do the kinds of fault, so any number from the start is balanced. */
function casesFor(role: DrilledRole): SeatCase[] {
  const tasks = readdirSync(join(FOLDER, role))
    .filter((file) => file.endsWith('.yaml'))
    .sort()
    .map((file) => readTask(role, file));
  const byKind = groupBy(tasks, ([, unfaithful]) => unfaithful?.kind ?? '');
  return tasks.flatMap((_, round) => KINDS_OF[role].flatMap((kind) => byKind.get(kind)?.[round] ?? []));
}

/** The witness's come first. */
export function loadCases(wanted?: number): SeatCase[] {
  const all = [...casesFor('witness'), ...casesFor('review')];
  if (wanted !== undefined && (wanted < 2 || wanted > all.length))
    throw new ReadbackError(`--cases must be from 2 to ${all.length}. Leave it out to run them all.`);
  return all.slice(0, wanted);
}
