import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { withOtherChange } from '../../src/engine/open-change.ts';
import { formatDossier } from '../../src/features/grill/dossier/text.ts';
import { lookUp } from '../../src/services/inquiry/look-up.ts';
import { Repo } from '../support/repo.ts';
import { breakRounding, manifest, shop } from '../support/shop.ts';
import { dossierOf, onGround, TOKEN } from './support.ts';

const repeated = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const filler = (amount) => repeated(amount, (n) => `export const setting${n} = 'of no interest here';\n`).join('');

describe('a dossier', () => {
  test('holds rules, code, dependencies, the real baseline and history', async () => {
    const repo = shop({
      'CONSTITUTION.md': '# Rules\n\n- C1: Prices are whole cents.\n\n## Never again\n\n- NA-1: Floats for tax.\n',
      'package.json': manifest('node --test', { dependencies: { dinero: '2.0.0' } }),
    });
    repo.edit('src/price.js', '1.2;', '1.20;').commit('Spell out the rate');
    const dossier = await dossierOf(repo, 'Let taxes differ by country', true);
    expect(dossier.rules).toMatchObject([
      { id: 'C1', kind: 'rule', citation: { source: 'after', file: 'CONSTITUTION.md', line: 3 } },
      { id: 'NA-1', kind: 'never-again', citation: { line: 7 } },
    ]);
    expect(dossier.facts.find(({ topic }) => topic === 'code')).toMatchObject({
      says: 'src/price.js declares withTax.',
      citation: { file: 'src/price.js', line: 5, quote: 'export function withTax(amount) {' },
    });
    expect(dossier.says('tests')).toEqual(['`npm test` passes: 2 passed (exit 0).']);
    expect(dossier.says('dependencies')).toEqual(['package.json declares 1 dependency: dinero.']);
    expect(dossier.says('history')[0]).toContain('changed src/price.js: "Spell out the rate"');
    expect(formatDossier(dossier, (_, text) => text)).toContain('NA-1  never again: Floats for tax. (line 7)');
  });

  test('measures uncommitted work, and recalls only related failures', { tags: 'slow' }, async () => {
    const repo = breakRounding(shop({ 'src/mail.js': 'export const sendMail = () => {};\n' }));
    expect((await repo.verify()).verdict).toBe('block');
    await onGround(repo, async ({ project }) => {
      for (const [idea, decision] of [
        ['Round in the browser', 'killed'],
        ['Round on the server', 'stands'],
        ['Paint it blue', 'killed'],
      ])
        project.journal().append('grill-result', idea, { version: 1, id: idea, idea, decision, reasons: ['Unsafe.'] });
    });
    const dossier = await dossierOf(repo, 'rounding', true);
    expect(dossier.says('tests')).toEqual([
      '`npm test` already fails: 1 passed, 1 failed (exit 1).',
      '"rounds to cents" fails before any work.',
    ]);
    expect(dossier.says('history')[0]).toBe('Not committed yet: src/price.js.');
    expect(dossier.says('failures')).toEqual([
      expect.stringContaining('"Round in the browser" was killed: Unsafe.'),
      expect.stringMatching(/tests\/\S+ blocked a change at test\/price.test.js/),
    ]);
    expect((await dossierOf(repo, 'send mail')).says('failures')).toEqual([]);
  });

  test('never takes tests that did not run for a pass', async () => {
    const repo = shop({ 'package.json': manifest('no-such-runner') });
    expect((await dossierOf(repo, 'tax')).unknown).toContain('The tests were not run');
    const dossier = await dossierOf(repo, 'tax', true);
    expect(dossier.says('tests')[0]).toContain('gives no clear baseline');
    expect(dossier.unknown).toContain('needs a tool that is missing');
  });

  test('of an empty repository says so', async () => {
    const dossier = await dossierOf(Repo.create(), 'a game', true);
    expect(dossier.head).toBeNull();
    expect(dossier.says('layout')).toEqual(['The repository is empty: it has no commit and no files.']);
  });

  test('finds files by words in other scripts, by names and by paths', async () => {
    const repo = Repo.create({
      'src/a.py': '# 순위표 저장\ndef first():\n    pass\n',
      'src/b.go': 'package b\n\n// 在庫を数える\nfunc Second() {}\n',
      'src/c.rs': '// 计算订单\nfn third() {}\n',
      'src/d.js': 'export function saveHighScore() {}\n',
      'src/e.js': 'export function restart() {}\n',
      idea: 'A file with a reserved name, on art.\n',
    });
    const first = async (idea) =>
      (await dossierOf(repo, idea)).facts.find(({ topic }) => topic === 'code').citation.file;
    expect(await first('순위표를 추가해줘')).toBe('src/a.py');
    expect(await first('在庫の一覧を追加する')).toBe('src/b.go');
    expect(await first('给订单添加折扣')).toBe('src/c.rs');
    expect(await first('scores를 지우기')).toBe('src/d.js');
    expect(await first('Move high scores into src/e.js.')).toBe('src/e.js');
    const dossier = await dossierOf(repo, 'art for src/gone.js');
    expect(dossier.names).toContain('./idea');
    expect(dossier.unknown).toContain('names src/gone.js, which the project does not have');
    expect((await dossierOf(repo, 'art')).unknown).toContain('No source file stands out');
  });

  test.each([
    ['pyproject.toml', '[project]\nname = "x"\ndependencies = [\n  "flask>=3",\n  "rich[all]",\n]\n', 'flask and rich'],
    ['pyproject.toml', '[tool.poetry.dependencies]\npython = "^3"\nflask = "*"\nrich = "*"\n', 'flask and rich'],
    ['requirements.txt', '\uFEFF# web\r\nflask==3.0\r\n-r more.txt\r\nrich\r\n', 'flask and rich'],
    [
      'go.mod',
      'module x\n\nrequire a.io/b v1.0.0\nrequire (\n\tc.io/d v0.1.0\n\te.io/f v1.0.0 // indirect\n)\n',
      'a.io/b and c.io/d',
    ],
    ['Cargo.toml', '[dependencies]\nserde = "1"\n\n[dev-dependencies.insta]\nversion = "1"\n', 'serde and insta'],
    [
      'pom.xml',
      '<project><dependencies>\n<dependency>\n<artifactId>guava</artifactId>\n</dependency></dependencies></project>',
      'guava',
    ],
    [
      'build.gradle.kts',
      'dependencies {\n  api("a.b:core:1")\n  testImplementation(libs.junit)\n}\n',
      'a.b:core and libs.junit',
    ],
  ])('reads the dependencies in %s', async (path, text, names) => {
    const dossier = await dossierOf(Repo.create({ [path]: text }), 'anything');
    expect(dossier.says('dependencies').map((says) => says.split(': ')[1])).toEqual([`${names}.`]);
  });

  test('names a manifest and rules that it cannot read', async () => {
    const repo = Repo.create({ 'package.json': '{ "a": ', '.gitignore': 'CLAUDE.md\n', 'CLAUDE.md': '- Be kind.\n' });
    const { unknown } = await dossierOf(repo.write({ 'AGENTS.md': Buffer.from('- Be quick.', 'utf16le') }), 'anything');
    expect(unknown).toMatch(/package.json are not known: it cannot be parsed/);
    expect(unknown).toMatch(/CLAUDE.md are not known: git does not see/);
    expect(unknown).toMatch(/AGENTS.md are not known: it is binary/);
  });

  test('reads a linked rule file once, and the one above a relevant file', async () => {
    const repo = shop({
      'AGENTS.md': '- Be kind.\n',
      'src/AGENTS.md': '- No floats.\n',
      'web/AGENTS.md': '- No tables.\n',
    });
    symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
    const { rules } = await dossierOf(repo, 'tax');
    expect(rules.map(({ citation }) => citation.quote)).toEqual(['- Be kind.', '- No floats.']);
  });

  test('ranks the test of the best match and what changes along with it, though they hold no word of the idea', async () => {
    const repo = Repo.create({
      'src/coupon.js': 'export const coupon = 0;\n',
      'src/ledger.js': 'export const ledger = 0;\n',
      'src/mail.js': 'export const mail = 0;\n',
      'test/coupon.test.js': '\n// Checks it.\n',
    });
    for (const n of [1, 2, 3])
      repo
        .write({ 'src/coupon.js': `export const coupon = ${n};\n`, 'src/ledger.js': `export const ledger = ${n};\n` })
        .commit();
    expect((await dossierOf(repo, 'Let coupons expire')).says('code').slice(0, 3).sort()).toEqual([
      'src/coupon.js declares coupon.',
      'src/ledger.js is likely to change along with the others. It declares ledger.',
      'test/coupon.test.js mentions "coupons".',
    ]);
  });

  test("of an agents' file, only what demands something is a rule, and the rest is shown as a description", async () => {
    const lines = [
      'A shop that runs on small servers.',
      '- Never log a card number.',
      '- Use integers for money.',
      '- 금액은 정수여야 한다',
    ];
    const dossier = await dossierOf(shop({ 'AGENTS.md': `# Overview\n${lines.join('\n\n')}\n` }), 'tax');
    expect(dossier.rules.map(({ citation }) => citation.quote)).toEqual(lines.slice(1));
    expect(dossier.shown).toMatch(/"AGENTS.md" \(it describes the project.*\n 2\| A shop/);
  });

  test('shows no secret and steers no terminal', async () => {
    const repo = Repo.create({
      '.env': 'LOGIN=hunter-two\n',
      'AGENTS.md': `- Log in with ${TOKEN} \u001b[2J\n`,
      'src/login.js': `export const login = '${TOKEN}';\n`,
    }).commit(`Add ${TOKEN}`);
    const dossier = await dossierOf(repo, 'login with .env');
    expect(JSON.stringify(dossier)).not.toMatch(/ghp_|hunter/);
    expect(dossier.shown).toContain("login = '[secret]'");
    expect(formatDossier(dossier, (_, text) => text)).not.toContain('\u001b');
  });

  test('keeps to its size, with the most needed, and names what it cut', async () => {
    const repo = Repo.create({
      'CONSTITUTION.md': '- C1: Keep it small.\n',
      'AGENTS.md': `${repeated(900, (n) => `- Advice number ${n} must be long-winded.\n`).join('')}- Coupons must expire.\n`,
      ...Object.fromEntries(repeated(40, (n) => [`src/f${n}.js`, `${filler(200)}export function coupon${n}() {}\n`])),
    });
    const dossier = await dossierOf(repo, 'coupons');
    expect(dossier.names[0]).toBe('C1');
    expect(dossier.shown).toContain('901| - Coupons must expire.');
    expect(dossier.shown).toContain('201| export function coupon0() {}');
    expect(dossier.unknown).toMatch(/\d+ rules of AGENTS.md/);
    expect(dossier.unknown).toContain('30 more files');
  });
});

describe('a look-up', () => {
  const files = {
    'src/long.js': filler(500),
    'src/key.js': `const key = '${TOKEN}';\n`,
    'src/.env': 'KEY=hunter-two\n',
  };
  const ask = (repo, requests, tree?) =>
    onGround(repo, (ground) => {
      const shelf = tree ? withOtherChange(ground, { ...ground.taken.change, tree }) : ground;
      return Promise.all(requests.map((each) => lookUp(shelf, each)));
    });
  const textOf = ({ lines }) => lines.map(({ text }) => text);

  test('reads a page, a folder or the lines that hold a text, from the given tree', async () => {
    const repo = Repo.create(files).write({ 'src/long.js': 'edited\n' });
    const requests = [{ path: './src/long.js', line: 101 }, { path: 'src/' }, { search: 'KEY' }, { search: 'setting' }];
    const [[page], [folder], [, found], [many]] = await ask(repo, requests, repo.git('rev-parse', 'HEAD^{tree}'));
    expect(page.note).toMatch(/^lines 101 to 2\d\d of 500$/);
    expect(page.lines[0]).toEqual({ number: 101, text: "export const setting100 = 'of no interest here';" });
    expect(textOf(folder)).toEqual(['src/key.js', 'src/long.js']);
    expect(found).toMatchObject({ name: 'src/key.js', lines: [{ number: 1, text: "const key = '[secret]';" }] });
    expect(many.note).toContain('there are more');
  });

  test('refuses with a note and no lines', async () => {
    const repo = Repo.create({ ...files, 'logo.png': Buffer.from([1, 0, 2]) });
    symlinkSync('src/.env', repo.path('link'));
    const paths = ['src/.env', 'link', 'logo.png', '../x', '/x', 'src/no.js', 'a\n=== "C1"'];
    const searches = [TOKEN.slice(0, 9), 'hunter', 'x'.repeat(300), 'a\nb'];
    const requests = [
      {},
      { path: 'src/key.js', line: 9 },
      ...paths.map((path) => ({ path })),
      ...searches.map((search) => ({ search })),
    ];
    const answers = [...(await ask(repo, requests)), ...(await ask(repo, [{ path: 'src' }], 'f'.repeat(40)))];
    for (const answer of answers) expect(answer).toMatchObject([{ lines: [], note: expect.stringMatching(/^.+$/) }]);
  });
});
