import { isException, never, when, without } from './compare.ts';
import { type Key, key, type Loosening, mapping, optional } from './key.ts';

export const version: Key<1 | undefined> = optional({
  says: 'The format of this file.',
  shown: '`1`',
  schema: (is) => is.exactly(1, '1, the only format that this Readback reads'),
  loosened: never('there is one format'),
});

function zoneLoosened(colour: 'yellow' | 'red'): Loosening<string[], { red: string[] }> {
  return (before, after, _, now) => [
    ...without(before, [...after, ...now.red])
      .filter((pattern) => !isException(pattern))
      .map((pattern) => `${pattern} is no longer ${colour}`),
    ...when(before.length > 0 && without(after, before).some(isException), `the ${colour} zone has a new exception`),
  ];
}

export const zones = mapping(
  {
    yellow: key({
      says: 'Paths where a change warns, and which a worker proposes before it changes them.',
      default: [],
      schema: (is) => is.paths,
      loosened: zoneLoosened('yellow'),
    }),
    red: key({
      says: 'Paths where a change blocks until a person approves it.',
      default: [],
      schema: (is) => is.paths,
      loosened: zoneLoosened('red'),
    }),
  },
  'a mapping with yellow and red',
);
