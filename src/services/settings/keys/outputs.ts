import { count, withoutNumbers } from '../../../core/words.ts';
import { formatOf, misfitOf, OUTPUT_FORMATS, type Output, STDOUT } from '../job.ts';
import type { Schema } from '../schema-parts.ts';
import { never, swapped, when, without } from './compare.ts';
import { type Key, mapping, optional, type Parts, required } from './key.ts';

/** `where` names the file in a clause, when there are several. */
type Named = Output & { where?: string };

const NAMES = 'a list of names, such as [id, title]';

const needed = (what: string, says: string): Key<string[] | undefined, Named> =>
  optional({
    says,
    schema: (is) => is.oneOrMore(is.textOrNumber(NAMES), NAMES),
    loosened: (before, after, _, { where }: Named) =>
      without(before, after).map((name) => `no longer needs the ${what} "${name}"${where}`),
  });

const output = mapping({
  path: required({
    says: 'The file. `*` matches any part of a name, and `**` any folders.',
    schema: (is) => is.text('a path'),
    loosened: never('an output is found by it, so one with another path is gone'),
  }),
  format: optional({
    says: "The default follows the name's ending.",
    schema: (is) => is.oneOf(OUTPUT_FORMATS),
    loosened: (_before, _after, was: Named, now: Named) =>
      when(
        ![formatOf(now), 'text'].includes(formatOf(was)),
        `reads ${now.path} as ${formatOf(now)}, not ${formatOf(was)}`,
      ),
  }),
  fields: needed('field', 'Every row must have a value for each. A dot goes one level down.'),
  headings: needed('heading', 'Each must be there, with text under it.'),
  rowsAt: optional({
    says: 'The field that holds the rows.',
    schema: (is) => is.text('the name of a field'),
    loosened: (before, after, _, { where }: Named) => swapped('list of rows', before, after, where),
  }),
  minRows: optional({
    says: 'The least number of rows.',
    schema: (is) => is.integer('a number of rows, from 1 up', 1),
    loosened: (before = 1, after = 1, _, { where }: Named) =>
      when(after < before, `needs ${count(after, 'row')}${where}, not ${before}`),
  }),
  schema: optional({
    says: 'The path of a JSON Schema for the document, or for each row of JSON Lines and CSV.',
    schema: (is) => is.text('the path of a JSON Schema'),
    loosened: (before, after, { schemaDigest: digest }: Named, now: Named) => [
      ...swapped('schema', before, after, now.where),
      ...when(
        before === after && digest && now.schemaDigest && digest !== now.schemaDigest,
        `has an edited schema in ${after}`,
      ),
    ],
  }),
  differs: optional({
    says: 'The bytes must differ from those of the last run.',
    schema: (is) => is.flag,
    loosened: (before, after, _, { path }: Named) =>
      when(before && !after, `no longer needs ${path} to differ from last time`),
  }),
  check: optional({
    says: "A command that must exit with 0. It gets the file's path in $READBACK_OUTPUT.",
    schema: (is) => is.command,
    loosened: (before, after, _, { where }: Named) => swapped('check', before, after, where),
  }),
} satisfies Record<Exclude<keyof Output, 'schemaDigest'>, unknown>);

export function outputsSchema(is: Parts): Schema<Output[]> {
  const error = 'a list of paths, or of mappings such as { path: out.json, fields: [id] }';
  const described = is.faultless(output.schema(is), (given) => {
    const misfit = misfitOf(given);
    return misfit ? ['path', misfit] : undefined;
  });
  return is.convert(is.oneOrMore(is.either(is.text('a path'), described, error), error), (all) =>
    all
      .map((each) => (typeof each === 'string' ? { path: each } : each))
      .map((each) => ({ ...each, path: each.path.replace(/^(\.\/)+/, '') })),
  );
}

/** Clauses that lack their subject: "needs 50 rows, not 100". */
export function outputsLoosened(before: readonly Output[], after: readonly Output[]): string[] {
  // A shell puts the date into a name, so paths that differ only in their digits are one output.
  const added = after.filter(({ path }) => !before.some((old) => old.path === path));
  return before.flatMap((old) => {
    const now =
      after.find(({ path }) => path === old.path) ??
      added.find(({ path }) => withoutNumbers(path) === withoutNumbers(old.path));
    if (!now) return old.path === STDOUT ? 'no longer needs to print anything' : `no longer needs ${old.path}`;
    const named: Named = { ...now, where: before.length > 1 ? ` in ${now.path}` : '' };
    return output.loosened(old, named);
  });
}
