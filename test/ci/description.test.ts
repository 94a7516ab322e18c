import { expect, test } from 'vitest';
import { ownWords } from '../../src/checks/claims/description-text.ts';
import { findClaims } from '../../src/checks/claims/find.ts';
import { breakRounding, refactor, shop } from '../support/shop.ts';

const TEMPLATE = '\ufeff## Before you merge\r\n\r\n- [ ] All tests pass <!-- run them -->\r\nThe build passes.\r\n';
const kindsIn = (text) => findClaims(ownWords(text, [TEMPLATE])).map(({ kind }) => kind);

test.for([
  '* [X] All  tests pass\r\nThe build passes.',
  '### Checklist:\n\n- [x] New and existing tests pass locally',
  '- [ ] Lint passes',
  '<!--\nThe tests pass.\n-->',
  '> The bot said:\nThe tests pass.',
  '<blockquote><blockquote>a</blockquote>\nThe tests pass.\n</blockquote>',
  '```\r\nThe tests pass.\r\n```',
  'The old text said "the tests pass".',
])('%j holds no claim', (text) => expect(kindsIn(text)).toEqual([]));

test.for([
  '## Checklist\n- [x] Docs\n## Test plan\n- [x] `npm test` passes',
  '> Do they?\n\nThe tests pass.',
  '<!-- Say how you tested -->\r\nThe tests pass.',
  'Wraps it in `<pre>`. The tests pass.',
])('%j holds one', (text) => expect(kindsIn(text)).toEqual(['tests-pass']));

test("only the base's template excuses a line", async () => {
  const repo = breakRounding(shop({ '.github/PULL_REQUEST_TEMPLATE/fix.md': TEMPLATE }));
  repo.write({ 'pull_request_template.md': '- [ ] The tests pass\n' });
  expect((await repo.verify(['--description', '- [x] All tests pass'])).rulesOf('claims')).toEqual([]);
  expect((await repo.verify(['--description', '- [x] The tests pass'])).rulesOf('claims')).toEqual([
    'block claims/contradicted',
  ]);
});

test('other claims are held against the commands and the change', async () => {
  const repo = shop({
    'readback.yaml': 'tests: false\ncommands: { lint: npm run lint, build: npm run build }\n',
    'package.json': JSON.stringify({ scripts: { lint: 'test ! -f src/new.js', build: 'true' } }),
  });
  refactor(repo).write({ 'src/new.js': '' });
  const said =
    '- Lint passes\n\nThe build passes. The type check passes. Created `src/new.js`. Created `src/absent.js`.';
  const report = await repo.verify(['--description', said]);
  expect(report.findings.map(({ message }) => message)).toContain(
    'The description says "Lint passes". Readback ran `npm run lint`, and it fails.',
  );
  expect(report.check.claims.summary).toBe('5 claims in the description, 2 supported');
  expect(report.rulesOf('claims')).toEqual([
    'block claims/contradicted',
    'note claims/unverified',
    'note claims/unverified',
  ]);
});
