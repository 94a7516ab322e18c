import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeContent } from '../../src/checks/outputs/content.ts';
import { parseSchema } from '../../src/services/outputs/schema.ts';

function judge(path, content, demands = {}, pieceBytes = 65536) {
  const bytes = Buffer.from(content);
  const pieces = Array.from({ length: Math.ceil(bytes.length / pieceBytes) }, (_, n) =>
    bytes.subarray(n * pieceBytes, (n + 1) * pieceBytes),
  );
  const schema = demands.schema && parseSchema(JSON.stringify(demands.schema), 's.json');
  return judgeContent({ path, ...demands, schema: schema && 's.json' }, path, Readable.from(pieces), schema).then(
    ({ fields: _filled, ...judged }) => judged,
  );
}
const rules = async (...given) => (await judge(...given)).faults.map(({ rule }) => rule);

const fields = ['id', '名前'];
const CLEAN = {
  'a.json': '[\n{"id": 0, "名前": "Größe"},\n{"id": 2, "名前": false}\n]\n',
  'a.jsonl': '{"id": 0, "名前": "Größe"}\n\n{"id": 2, "名前": "b"}\n',
  'a.csv': 'id,名前\n0,"Größe, ""groß""\nund klein"\n2,b\n',
  'a.yaml': '- id: 0\n  名前: Größe\n- id: 2\n  名前: b\n',
};
const SAVINGS = {
  clean: (text) => text,
  'a byte order mark': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'bare returns': (text) => text.replaceAll('\n', '\r'),
  'no last line end': (text) => text.trimEnd(),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16, big end first': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

test.each(Object.keys(CLEAN))('%s reads the same however it is saved, and wherever it is cut into pieces', (path) =>
  fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(SAVINGS)), fc.integer({ min: 2, max: 40 }), async (how, size) => {
      expect(await judge(path, SAVINGS[how](CLEAN[path]), { fields }, size)).toEqual({ rows: 2, faults: [] });
    }),
    { seed: 1, numRuns: 60 },
  ),
);

test.each([
  ['semicolons and decimal commas', 'id;price\n1;1,50\n2;2,50\n'],
  ['tabs', 'id\tprice\n1\t1,5\n2\t2\n'],
  ["Excel's sep line", 'sep=;\nid;price\n1;1\n2;2\n'],
  ['a title and empty rows', 'Prices, March\n,\nid,price\n1,1\n,\n\n2,2\n'],
  ['padded names in capitals', ' ID , Price\n1,1\n2,2\n'],
  ['empty columns at the end', 'id,price,,\n1,1,,\n2,2\n'],
  ['a quote inside a cell', 'id,price\n1,5" disk\n2,2\n'],
  ['a repeated header', 'id,price\n1,1\nid,price\n2,2\n'],
])('CSV with %s', async (_, text) => {
  expect(await judge('a.csv', text, { fields: ['id', 'price'] })).toEqual({ rows: 2, faults: [] });
});

test.each([
  ['a.txt', ''],
  ['a.txt', '\ufeff \r\n\u200b\n'],
  ['a.txt', '\0\0\0\0'],
  ['a.sql.gz', gzipSync('')],
  ['a.json', '\n'],
  ['a.json', '[]'],
  ['a.json', '{}'],
  ['a.json', 'null'],
  ['a.json', '[{}, ""]'],
  ['a.json', '{"data": {"items": []}, "next": null}'],
  ['a.yaml', '&loop\nitems: [*loop]\n'],
  ['a.jsonl', '{}\n'],
  ['a.csv', 'id,name\n,\n'],
  ['a.yaml', '# nothing\n---\n'],
  ['a.md', '\n\n'],
])('%s with %j is empty', async (path, content) => {
  expect(await rules(path, content)).toEqual(['outputs/empty']);
});

test.each([
  ['a.json', '{\n"a": 1,\n}', 3],
  ['a.json', 'Completed successfully', undefined],
  ['a.jsonl', '{"a":1}\r\n{"a":', 2],
  ['a.csv', 'a,b\n"1\n1",2\n3\n', 4],
  ['a.csv', 'a,b\n1,2\n3,4,5', 3],
  ['a.csv', 'a,b\n1,"2\n', 2],
  ['a.csv', '```csv\na\n1\n```\n', undefined],
  ['a.csv', '<html>\n<h1>502 Bad Gateway</h1>\n</html>\n', undefined],
  ['a.csv', 'Prices\na;b\n1;2\n3\n', 4],
  ['a.yaml', 'a: 1\na: 2\n', 2],
  ['a.yaml', 'Completed successfully', undefined],
  ['a.jsonl.gz', gzipSync('{"a":1}\n').subarray(0, 20), undefined],
])('%s with %j is malformed', async (path, content, line) => {
  expect((await judge(path, content)).faults).toMatchObject([{ rule: 'outputs/malformed', line }]);
});

test.each([
  ['a.csv', 'title\nPrices | Shop\nNews\n'],
  ['a.csv', 'title\nOne; two\nThree\n'],
  ['a.json', '[{"errors": [], "totals": {"open": 0}}, {"errors": []}]'],
])('%s with %j has two rows', async (path, content) => {
  expect(await judge(path, content)).toEqual({ rows: 2, faults: [] });
});

test.each(['NaN', 'Infinity', '-Infinity'])("Python's %s is named", async (word) => {
  const { faults } = await judge('a.json', `[{"mean": ${word}}]`);
  expect(faults).toMatchObject([
    { rule: 'outputs/malformed', message: expect.stringContaining(word.replace('-', '')) },
  ]);
});

test('a field must have a value in every row, and the message says where it has none', async () => {
  const text = '{"id":1,"by":{"name":"a"}}\n{"id":2,"by":{"name":" "}}\n{}\n';
  expect((await judge('a.jsonl', text, { fields: ['by.name'] })).faults).toMatchObject([
    {
      rule: 'outputs/field-missing',
      line: 2,
      message: 'a.jsonl has no value for "by.name" in 2 of 3 rows, first at line 2.',
    },
  ]);
  expect(await rules('a.json', '{"items":[],"ok":true}', { fields: ['items', 'constructor'] })).toHaveLength(2);
  const latin = await judge('a.csv', Buffer.from('id,Größe\n1,2\n', 'latin1'), { fields: ['Größe'] });
  expect(latin.faults[0].message).toContain('not UTF-8');
});

test('rows are counted, inside a document too', async () => {
  const text = '{"data":{"items":[{"id":1},{"id":2}]}}';
  expect(await rules('a.json', text, { rowsAt: 'data.items', fields: ['id'], minRows: 2 })).toEqual([]);
  expect(await rules('a.json', text, { rowsAt: 'data.items', minRows: 3 })).toEqual(['outputs/too-few-rows']);
  expect(await rules('a.json', text, { rowsAt: 'rows' })).toEqual(['outputs/malformed']);
  expect(await rules('a.json', '{"items":[],"ok":true}', { rowsAt: 'items' })).toEqual(['outputs/empty']);
});

test('a schema holds for a whole document, or for each line', async () => {
  const row = { type: 'object', properties: { id: { type: 'integer' } } };
  expect(await rules('a.json', '[{"id":1}]', { schema: { type: 'array', items: row } })).toEqual([]);
  expect(await rules('a.yaml', 'id: x', { schema: row })).toEqual(['outputs/schema-mismatch']);
  const { faults } = await judge('a.jsonl', '{"id":1}\n{"id":"2"}\n', { schema: row });
  expect(faults[0].message).toMatch(/in 1 of 2 rows, first at line 2: \/id: .*integer/);
});

test('a heading counts when it is one, and has text under it', async () => {
  const text = '# 1. 📰 **Summary:**\n## Today\nNews.\n\nRisks\n-----\n\n---\n## Next\n```\n# Costs\n```\n';
  const { faults } = await judge('a.md', text, { headings: ['summary', 'Risks', 'Next', 'Costs'] });
  expect(faults.map(({ message }) => message)).toEqual([
    'a.md has nothing under the heading "Risks".',
    'a.md lacks the heading "Costs".',
  ]);
});

test('large JSON is streamed, and what is beyond a limit is unknown', async () => {
  const list = `[${`{"id":1,"text":"${'x'.repeat(17_000)}"},`.repeat(1000)}{"id":null}]`;
  expect(await judge('a.json', list, { fields: ['id'] })).toMatchObject({
    rows: 1001,
    faults: [{ rule: 'outputs/field-missing' }],
  });
  const wrapped = `{"meta":{"n":1},"items":${list}}`;
  expect(await judge('a.json', wrapped, { rowsAt: 'items' })).toEqual({ rows: 1001, faults: [] });
  expect((await judge('a.json', wrapped, { fields: ['meta.n', 'x'] })).faults).toMatchObject([{ about: 'x' }]);
  expect(await rules('a.json', wrapped.slice(0, -1))).toEqual(['outputs/malformed']);
  for (const [path, demands] of [['a.json', { schema: { type: 'array' } }], ['a.jsonl'], ['a.yaml']])
    expect((await judge(path, list, demands)).unknown.reason).toMatch(/\d+ MB/);
}, 60_000);
