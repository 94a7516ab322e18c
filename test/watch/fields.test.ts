import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { judgeContent } from '../../src/checks/outputs/content.ts';
import { departuresFrom } from '../../src/checks/outputs/history.ts';

const judge = (path, content) =>
  judgeContent(
    { path },
    path,
    Readable.from([Buffer.from(typeof content === 'string' ? content : JSON.stringify(content))]),
  );
const many = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const keyed = (keys, value) => Object.fromEntries(keys.map((key) => [key, value]));
const stories = (more = { url: 'u' }) => many(10, (id) => ({ id, title: 't', ...more }));
const PEOPLE = ['ana', 'bo', 'cy', 'di'];

test.for([
  ['a field of the items', () => ({ items: stories() }), { items: stories({}) }, '"items.url"'],
  [
    'a list further down',
    () => ({ data: { items: stories() }, ok: 1 }),
    { data: { items: [] }, ok: 1 },
    '"data.items"',
  ],
  [
    'a plain value beside a list',
    () => ({ data: { n: 1, s: 's', l: [1] } }),
    { data: { n: 1, s: '', l: [1] } },
    '"data.s"',
  ],
  ['one of several texts', () => ({ a: 'a', b: 'b', c: 'c' }), { a: 'a', b: 'b' }, '"c"'],
  ['an optional field', () => many(10, (id) => ({ id, note: id < 4 ? 'n' : null })), many(3, (id) => ({ id }))],
  ['a person in a table', () => ({ by: keyed(PEOPLE, 1) }), { by: keyed(PEOPLE.slice(2), 1) }],
  ['a record in a table', () => keyed(PEOPLE, { state: 'open' }), keyed(PEOPLE.slice(1), { state: 'open' })],
  [
    'a date',
    (day) =>
      keyed(
        many(20, (back) => `2030-03-${day + back}`),
        1,
      ),
    keyed(
      many(20, (back) => `2030-03-${back + 9}`),
      1,
    ),
  ],
  [
    'any of too many keys to count',
    () => ({ total: 1 }),
    {
      total: 1,
      ...keyed(
        many(300, (id) => `k${id}`),
        1,
      ),
    },
  ],
])('the history of fields, without %s', async ([, usual, now, gone]) => {
  const shape = { bytes: 1, rows: 1 };
  const history = [];
  for (let day = 0; day < 7; day++)
    history.unshift({ ...shape, fields: (await judge('o.json', usual(day))).fields.common });
  const { common = [], filled } = (await judge('o.json', now)).fields ?? {};
  expect(departuresFrom(history, { ...shape, fields: common, filled }, 'o.json').map(({ message }) => message)).toEqual(
    gone ? [`o.json has no value for ${gone}, unlike in 7 earlier runs.`] : [],
  );
});

test.for([
  ['o.md', '# News\n\n- A story\nAPI Error: Connection error.\n\n', true],
  ['o.txt', 'Invalid API key · Please run /login\r\n', true],
  ['o.json', { is_error: true, result: 'No credit' }, true],
  ['o.txt', '{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}\n', true],
  ['o.md', '# Errors\n\n- API Error: 529, seen twice\n', false],
  ['o.log', 'API Error: 529\nAPI Error: 500\n', false],
  ['o.log', 'API Error: 529\nDone.\n', false],
  ['o.jsonl', { type: 'error', error: { message: 'The disk is full.' } }, false],
  ['o.json', [{ is_error: false }, { is_error: true }], false],
])("an agent's error in %s: %j", async ([path, content, isError]) => {
  expect((await judge(path, content)).faults.map(({ rule }) => rule)).toEqual(isError ? ['outputs/agent-error'] : []);
});
