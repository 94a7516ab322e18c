import { STDOUT } from '../job.ts';
import type { Fault } from '../schema-parts.ts';
import { never, opened, replaced, when, without } from './compare.ts';
import { flag, key, mapping, optional, required } from './key.ts';
import { outputsLoosened, outputsSchema } from './outputs.ts';
import { version, zones } from './shared.ts';

/** From the least freedom to the most. */
const INITIATIVES = ['follow', 'object', 'act'] as const;

const isInTree = (file: string): boolean => file !== STDOUT && !/^[/~]|(^|\/)\.\.(\/|$)/.test(file);

export const criterion = mapping({
  id: required({
    says: 'A short name, used once.',
    schema: (is) => is.textOrNumber('a short name'),
    loosened: never('a criterion is found by it, so one with another id is gone'),
  }),
  says: optional({
    says: 'What must hold, in a sentence.',
    schema: (is) => is.text('a sentence'),
    loosened: (before, after, was: { run?: string }) => when(!was.run && before !== after, 'is a different one'),
  }),
  run: optional({
    says: 'A command that must succeed. A criterion with only `says` warns, so that a person checks it.',
    schema: (is) => is.command,
    loosened: (before, after) => when(before && before !== after, 'is a different one'),
  }),
  failsBefore: flag("The command must fail on the old code, which gets the change's tests for this.", false, {
    is: false,
    words: 'need not fail before',
  }),
  hidden: optional({
    says: 'Only its id reaches a [worker](run.md#hidden-criteria) or a model.',
    shown: '`false`',
    schema: (is) => is.flag,
    loosened: (before, after) => when(before && !after, 'is no longer hidden'),
  }),
});

function faultOf({ says, run, failsBefore }: typeof criterion.default): Fault | undefined {
  if (!says && !run) return [undefined, 'a criterion with says or run'];
  return failsBefore && !run ? [undefined, 'a criterion with run, since it has failsBefore'] : undefined;
}

export const contractKeys = mapping({
  task: optional({
    says: "The request, in the person's own words.",
    schema: (is) => is.text("the person's own words"),
    loosened: replaced('the task'),
  }),
  plan: optional({
    says: 'The design that was agreed. It holds where it differs from `task`.',
    schema: (is) => is.text('the plan, as text'),
    loosened: replaced('the plan'),
  }),
  rejected: optional({
    says: 'What must not be built, each with why.',
    schema: (is) => is.list(is.text('a sentence'), 'a list of sentences'),
    loosened: (before = [], after = []) => when(without(before, after).length > 0, 'a rejected design is allowed'),
  }),
  acceptedRisks: optional({
    says: 'What is known to be left unsolved.',
    schema: (is) => is.list(is.text('a sentence'), 'a list of sentences'),
    loosened: (before = [], after = []) => when(without(after, before).length > 0, 'a further risk is accepted'),
  }),
  subject: optional({
    says: 'The subject of the commit that a [run](run.md#merging) merges.',
    shown: "The task's first sentence",
    schema: (is) => is.must(is.text('one line'), (text) => !text.trim().includes('\n'), 'one line'),
    loosened: never('it names the commit, and judges nothing'),
  }),
  allow: optional({
    says: 'A change outside these paths blocks.',
    shown: 'Every path',
    schema: (is) => is.paths,
    loosened: (before, after = ['everything']) =>
      before ? opened(before, after).map((pattern) => `${pattern} is allowed`) : [],
  }),
  mayChangeTests: key({
    says: 'Tests whose pinned behaviour may change. They are allowed paths too.',
    default: [],
    schema: (is) => is.paths,
    loosened: (before, after) =>
      after.length > 0 ? opened(before, after).map((pattern) => `the tests in ${pattern} may change`) : [],
  }),
  criteria: key({
    says: 'What must hold once the work is done.',
    default: [],
    keys: criterion.keys,
    schema: (is) =>
      is.must(
        is.list(is.faultless(criterion.schema(is), faultOf), 'a list'),
        (all) => new Set(all.map(({ id }) => id)).size === all.length,
        'a list in which each id appears once',
      ),
    loosened: (before, after) =>
      before.flatMap((was) => {
        const now = after.find(({ id }) => id === was.id);
        const [clause] = now ? criterion.loosened(was, now) : ['is gone'];
        return when(clause, `the criterion "${was.id}" ${clause}`);
      }),
  }),
  outputs: key({
    says: '[Files that the work must write](watch.md#in-contracts), and what they must hold.',
    default: [],
    schema: (is) =>
      is.must(
        outputsSchema(is),
        (all) => all.every(({ path, schema = '' }) => isInTree(path) && isInTree(schema)),
        'files inside the repository, named from its root',
      ),
    loosened: (before, after) => outputsLoosened(before, after).map((clause) => `the contract ${clause}`),
  }),
  initiative: key({
    says: 'What a [worker](run.md#zones-and-initiative) may do in the yellow zone: `follow`, `object` (propose first) or `act`.',
    default: 'object',
    schema: (is) => is.oneOf(INITIATIVES, 'follow, object or act'),
    loosened: (before, after) =>
      when(INITIATIVES.indexOf(after) > INITIATIVES.indexOf(before), 'the worker may do more unasked'),
  }),
  zones: key({ ...zones, says: 'Added to those of the settings.' }),
  grill: optional({
    says: 'The [grilling](grill.md#signing) that drafted it. Such a contract needs a signature.',
    schema: (is) => is.text('the id of a grilling'),
    loosened: (before, after) => when(before && !after, 'the contract no longer asks for a signature'),
  }),
  version,
});
