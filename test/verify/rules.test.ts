// @module-tag slow
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { breakRounding, ROUNDS, refactor, SOURCE, shop, TAXES, testFile } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

const look = (repo, ...args) => repo.verify(['--static', ...args]);
const ZONES = {
  'readback.yaml': 'zones: { yellow: [package.json], red: [deploy/**] }',
  'deploy/prod.yaml': 'replicas: 3\n',
};

describe('scope', () => {
  test('yellow warns, red blocks and green is quiet', { tags: 'everyday' }, async () => {
    const repo = refactor(shop(ZONES));
    expect((await look(repo)).findings).toEqual([]);
    expect((await look(repo.edit('package.json', 'shop', 'store'))).rulesOf()).toEqual(['warn scope/yellow-zone']);
    const report = await look(repo.edit('deploy/prod.yaml', '3', '0'));
    expect(report.findings[0]).toMatchObject({
      rule: 'scope/red-zone',
      severity: 'block',
      line: 1,
      evidence: [{ quote: 'replicas: 3' }, { quote: 'replicas: 0' }],
    });
  });

  test('moving a file out of a zone counts', async () => {
    const repo = shop(ZONES);
    repo.git('mv', 'deploy/prod.yaml', 'src/prod.yaml');
    expect((await look(repo)).rulesOf()).toEqual(['block scope/red-zone']);
  });

  test("a change outside a contract's paths blocks, and the contract itself does not", {
    tags: 'everyday',
  }, async () => {
    const repo = refactor(shop()).write({ 'task.yaml': 'allow: [src/**]' });
    expect((await look(repo, '--contract', 'task.yaml')).verdict).toBe('pass');
    expect((await look(repo.write({ '.github/x.yml': '' }), '--contract', 'task.yaml')).rulesOf()).toEqual([
      'block scope/outside-allow',
    ]);
  });
});

describe('settings', () => {
  test('come from the base, so a change cannot loosen its own judge', async () => {
    const report = await breakRounding(shop(ZONES))
      .write({ 'readback.yaml': 'tests: false', 'deploy/prod.yaml': '' })
      .verify();
    expect(report.rulesOf()).toEqual(['block settings/loosened', 'block scope/red-zone', 'block tests/failing']);
    expect(report.findings[0].message).toMatch(/tests are switched off.*deploy\/\*\* is no longer red/);
  });

  test('deleting them loosens them, and adding to them only warns', { tags: 'everyday' }, async () => {
    expect((await look(shop(ZONES).write({ 'readback.yaml': null }))).rulesOf()).toEqual(['block settings/loosened']);
    expect((await look(shop().write(ZONES))).rulesOf()).toEqual(['warn settings/edited']);
  });

  test('work when saved with a BOM and CRLF', async () => {
    const repo = shop({ 'readback.yaml': '\ufeffzones:\r\n  red:\r\n    - src/**\r\n' });
    expect((await look(refactor(repo))).rulesOf()).toEqual(['block scope/red-zone']);
  });

  test('that are broken on the base stop a run, unless the change fixes them', async () => {
    const repo = refactor(shop({ 'readback.yaml': 'test: npm test' }));
    expect((await repo.run(['verify'])).code).toBe(2);
    expect((await look(repo.write({ 'readback.yaml': 'tests: npm test' }))).rulesOf()).toEqual([
      'block settings/loosened',
    ]);
  });
});

describe('extra commands', () => {
  const linted = () => shop({ 'readback.yaml': "tests: false\ncommands: { lint: '! grep -n TODO src/price.js' }" });
  const withTodo = (repo, text) => repo.write({ 'src/price.js': `${repo.read('src/price.js')}// TODO ${text}\n` });

  test('pass quietly, and block when the change makes one fail', { tags: 'everyday' }, async () => {
    expect((await refactor(linted()).verify()).check.commands).toMatchObject({ status: 'pass', examined: 1 });
    expect((await withTodo(linted(), 'one').verify()).rulesOf()).toEqual(['block commands/failed']);
  });

  test('warn of an old failure, and have no answer when it has grown', async () => {
    const repo = withTodo(linted(), 'one').commit();
    expect((await refactor(repo).verify()).rulesOf()).toEqual(['warn commands/already-failing']);
    expect((await withTodo(repo, 'two').verify()).verdict).toBe('unknown');
  });
});

describe('a contract', () => {
  const HALF_UP = "test('rounds half up', () => assert.equal(shop.round(1.005), 1.01));\n";
  const contract = (run, more = ', failsBefore: true') =>
    `task: Round prices half up.\ncriteria:\n  - { id: rounds, says: 1.005 becomes 1.01, run: ${run}${more} }\n`;
  const judge = (repo) => repo.verify(['--contract', 'task.yaml']);
  const fixed = (task) =>
    shop({ 'readback.yaml': 'tests: false', 'task.yaml': task }).write({
      'src/price.js': SOURCE.replace('amount * 100', "Number(amount + 'e2')"),
    });

  test('is met by a criterion whose new test fails on the old code', { tags: 'everyday' }, async () => {
    const report = await judge(
      fixed(contract('node test/price.test.js')).write({ 'test/price.test.js': testFile(ROUNDS, TAXES, HALF_UP) }),
    );
    expect([report.verdict, report.check.contract.details]).toEqual(['pass', ['rounds: holds, and did not before']]);
  });

  test.each([
    ['fails', contract('exit 1', ''), 'block contract/criterion-failed'],
    ['already holds on the base', contract('node test/price.test.js'), 'block contract/already-holds'],
    ['needs only the new test file', contract('node test/new.test.js'), 'warn contract/holds-on-old-code'],
    ['has no command', 'criteria: [{ id: looks, says: It looks right }]', 'warn contract/needs-person'],
  ])('reports a criterion that %s', async (_, task, found) => {
    expect((await judge(fixed(task).write({ 'test/new.test.js': testFile(TAXES) }))).rulesOf()).toEqual([found]);
  });

  test('has no answer when a criterion runs no test', async () => {
    expect((await judge(fixed(contract('node --test --test-name-pattern=absent', '')))).verdict).toBe('unknown');
  });

  test('is read from the base when it is tracked', async () => {
    const repo = fixed(contract('exit 1', '')).write({ 'task.yaml': contract('exit 0', '') });
    expect((await judge(repo)).rulesOf()).toEqual([
      'block settings/contract-loosened',
      'block contract/criterion-failed',
    ]);
  });

  test('may lie outside the repository', async () => {
    const outside = new Repo(tempFolder()).write({ 'task.yaml': 'allow: docs' });
    expect((await look(refactor(shop()), '--contract', join(outside.root, 'task.yaml'))).rulesOf()).toEqual([
      'block scope/outside-allow',
    ]);
  });
});

describe('approval', () => {
  async function blocked() {
    const repo = shop(ZONES).edit('deploy/prod.yaml', '3', '4');
    return { repo, code: (await look(repo)).findings[0].approval.code };
  }

  test('waives one finding for as long as its content stays', { tags: 'everyday' }, async (context) => {
    needs(context, 'script');
    const { repo, code } = await blocked();
    expect((await repo.run(['approve'])).stdout).toContain(code);
    expect(await repo.inTerminal(['approve', code], 'y\n')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('replicas: 4'),
    });
    expect((await repo.run(['approve'])).stdout).toBe('Nothing waits for approval.\n');
    expect((await look(refactor(repo))).rulesOf()).toEqual(['note scope/red-zone']);
    expect((await look(repo.edit('deploy/prod.yaml', '4', '0'))).verdict).toBe('block');
  });

  test('needs a terminal and a yes', async (context) => {
    needs(context, 'script');
    const { repo, code } = await blocked();
    expect(await repo.run(['approve', code], { input: 'y\n' })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('terminal'),
    });
    expect((await repo.inTerminal(['approve', code], '\n')).code).toBe(1);
    expect((await repo.run(['approve', 'zzzz'])).code).toBe(2);
    expect((await look(repo)).verdict).toBe('block');
  });

  test('puts one settings edit into force', async (context) => {
    needs(context, 'script');
    const repo = breakRounding(shop()).write({ 'readback.yaml': 'tests: false\n' });
    await repo.inTerminal(['approve', (await look(repo)).findings[0].approval.code], 'y\n');
    expect(await repo.verify()).toMatchObject({ verdict: 'pass', check: { tests: { status: 'skipped' } } });
    expect((await look(repo.write({ 'readback.yaml': 'tests: false\nsandbox: false\n' }))).verdict).toBe('block');
  });
});

test("the settings and the contract in the manual's examples are valid", async () => {
  const [settings, , contract] = [...readFileSync('docs/settings.md', 'utf8').matchAll(/```yaml\n(.*?)```/gs)].map(
    ([, text]) => text,
  );
  const repo = refactor(shop({ 'readback.yaml': settings, 'task.yaml': contract }));
  expect((await look(repo, '--contract', 'task.yaml')).check.scope.status).toBe('pass');
});
