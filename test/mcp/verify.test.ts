// @module-tag slow
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CONTRACT, DONE, delegate, HALVE, HIDDEN, isAlive } from '../run/delegate.ts';
import { Repo, tempFolder } from '../support/repo.ts';
import { breakRounding, refactor, shop } from '../support/shop.ts';
import { connect } from './client.ts';

test('the tools are these, with no way to approve, pick a judge, leave the sandbox or write elsewhere', async () => {
  const { tools, call } = await connect(refactor(shop()));
  const inputs = tools.map(({ name, inputSchema }) => `${name}(${Object.keys(inputSchema.properties)})`);
  expect(inputs).toEqual([
    'verify(worktree,base,head,contract,transcript,static,affected,probe,witness,review,ask)',
    'runs(id)',
    'devil(claim,evidence)',
    'grill(idea,id,question,answer,quick,static)',
    'mail_send(to,text,about,lasting,as)',
    'mail_read(as)',
    'mail_check(id,as)',
    'mail_ack(id,answer,as)',
    'mail_status(id,waitSeconds)',
  ]);
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual(['runs']);
  for (const [name, extra] of [
    ['verify', { sandbox: false }],
    ['verify', { home: '.' }],
    ['grill', { out: '.' }],
  ])
    expect((await call(name, extra)).error).toContain(Object.keys(extra)[0]);
});

test("verify judges two worktrees at once, with progress, and sees each call's own files", async () => {
  const repo = shop();
  const worker = new Repo(join(tempFolder(), 'worker'), repo.home);
  repo.git('worktree', 'add', '-b', 'worker', worker.root);
  const { call } = await connect(repo);
  expect(await call('verify', { base: 'HEAD', static: true })).toMatchObject({
    verdict: 'unknown',
    next: expect.stringContaining('not a pass'),
  });
  refactor(repo);
  breakRounding(worker);
  const steps = [];
  const [own, other] = await Promise.all([
    call('verify', {}, { onprogress: (step) => steps.push(step) }),
    call('verify', { worktree: worker.root }),
  ]);
  expect(own).toMatchObject({ verdict: 'pass', findings: [] });
  expect(steps).toContainEqual({ progress: 1, message: expect.stringContaining('npm test') });
  expect(other).toMatchObject({ verdict: 'block', findings: [{ file: 'test/price.test.js' }] });
  expect(JSON.stringify(other).length).toBeLessThan(2000);
  expect((await call('verify', { worktree: shop().root })).error).toContain('is not a worktree of');
  expect((await call('verify', { base: 'nowhere' })).error).toContain('nowhere');
});

test('many findings are cut, and counted, for a client of the newest protocol too', { tags: 'everyday' }, async () => {
  const repo = shop({ 'task.yaml': 'allow: [src]' });
  repo.write(Object.fromEntries(Array.from({ length: 25 }, (_, index) => [`stray/${index}.txt`, 'x'])));
  const { call } = await connect(repo, { options: { versionNegotiation: { mode: 'auto' } } });
  const result = await call('verify', { contract: 'task.yaml', static: true });
  expect([result.verdict, result.findings.length, result.moreFindings]).toEqual(['block', 10, 15]);
});

test.for(['cancels', 'leaves', 'ends the server'])('the tests end when the client %s', async (way) => {
  const file = join(tempFolder(), 'pid');
  const settings = { sandbox: false, tests: `sleep 600 & echo $! > ${file}; wait` };
  const { call, client, transport } = await connect(refactor(shop({ 'readback.yaml': JSON.stringify(settings) })));
  const [controller, server] = [new AbortController(), transport.pid];
  const pending = call('verify', {}, { signal: controller.signal }).catch(() => 'no answer');
  await vi.waitFor(() => expect(existsSync(file) && readFileSync(file, 'utf8')).toMatch(/\d\n/), 30_000);
  if (way === 'cancels') controller.abort();
  else if (way === 'leaves') await client.close();
  else process.kill(server, 'SIGTERM');
  expect(await pending).toBe('no answer');
  await vi.waitFor(() => expect(isAlive(readFileSync(file, 'utf8').trim())).toBe(false), 30_000);
  if (way === 'cancels') expect(await call('runs')).toEqual({ runs: [] });
  else await vi.waitFor(() => expect(isAlive(server)).toBe(false), 30_000);
});

test('of a hidden criterion only the id and the status come out, whatever became of it', async () => {
  const hidden = (id, run) => ({ id, run, says: 'Half of 6174', hidden: true });
  const criteria = [
    hidden('passes', 'echo 6174'),
    hidden('fails', 'echo 6174; exit 1'),
    hidden('stuck', 'no-such-tool-6174'),
    { id: 'open', run: 'echo shown; exit 1' },
  ];
  const contract = new Repo(tempFolder(), '').write({ 'task.yaml': JSON.stringify({ criteria }) }).path('task.yaml');
  const repo = refactor(shop({ 'readback.yaml': 'tests: false' }));
  const steps = [];
  const result = await (await connect(repo)).call('verify', { contract }, { onprogress: (step) => steps.push(step) });
  expect(result.criteria.map(({ status }) => status)).toEqual(['holds', 'fails', 'unknown', 'fails']);
  expect(JSON.stringify([result, steps])).not.toMatch(/\b6174\b/);
  expect(JSON.stringify(result)).toContain('shown');
  const asWorker = await connect(repo, { env: { READBACK_RUN: 'some-run' } });
  expect((await asWorker.call('verify', { contract })).error).toContain('outside the working tree');
});

test("an orchestrator sees how runs stand, and a run's worker does not", async () => {
  const cheat = "echo 'export const half = (amount) => 5;' >> src/price.js";
  const criteria = [...CONTRACT.criteria, HIDDEN];
  const { repo, run, file, commits } = delegate(
    [
      [cheat, DONE],
      [HALVE, DONE],
    ],
    { contract: { criteria } },
  );
  const [rejected, verified] = [await run(file, '--attempts', '1'), await run(file)];
  const { call } = await connect(repo);
  expect((await call('runs')).runs.map(({ status }) => status)).toEqual(['verified', 'rejected']);
  const [[bad], [good]] = [
    (await call('runs', { id: rejected.id })).runs,
    (await call('runs', { id: verified.id })).runs,
  ];
  expect(bad).toMatchObject({ files: ['src/price.js'], workerClaims: 'Added half.', verdict: { verdict: 'block' } });
  expect(good.forThePerson.join()).toContain(`readback approve ${verified.approval.code}`);
  expect(JSON.stringify([bad, good])).not.toMatch(/\b6174\b/);
  expect(await call('verify', { worktree: good.worktree, static: true })).toMatchObject({ verdict: 'pass' });
  expect(commits()).toBe(1);
  expect((await call('runs', { id: 'none' })).error).toContain('none');

  expect((await (await connect(repo, { env: { READBACK_RUN: good.id } })).call('runs')).error).toContain('may not');
  const inWorktree = await connect(repo, { cwd: good.worktree });
  expect((await inWorktree.call('runs')).error).toContain('may not read runs');
  expect((await inWorktree.call('verify', { worktree: repo.root })).error).toContain('only its own');
});

test('outside a repository a tool says so, and a missing folder stops the server', async () => {
  const nowhere = new Repo(tempFolder(), tempFolder());
  expect((await (await connect(nowhere)).call('verify')).error).toContain('is not a git repository');
  expect(await nowhere.run(['mcp', '-C', 'missing'])).toMatchObject({ code: 2, stdout: '' });
});
