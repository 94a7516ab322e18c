// @module-tag slow
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { shop } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

function newKey() {
  const file = join(tempFolder(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file]);
  return { file, public: execFileSync('ssh-keygen', ['-y', '-f', file], { encoding: 'utf8' }).trim() };
}

const settings = (key, more = 'zones: { red: [deploy] }') =>
  `approvals:\n  signers:\n    owner: ${key.public}\n${more}\n`;

function onBranch(context, more?) {
  needs(context, 'script');
  needs(context, 'ssh');
  const key = newKey();
  const repo = shop({ 'readback.yaml': settings(key, more) });
  repo.git('switch', '-c', 'work');
  return { repo, key };
}

async function sign(repo, key, flags = ['--static']) {
  const [{ id, approval }] = (await repo.verify(flags)).findings;
  const { stdout } = await repo.inTerminal(['approve', approval.code, '--key', key.file], 'y\n');
  expect(stdout).toContain(`Commit .readback/approvals/${id}.json`);
  return `.readback/approvals/${id}.json`;
}

/** The verdict in a clone that shares no state with the signer. */
function elsewhere(repo, flags = ['--static']) {
  const clone = new Repo(tempFolder(), tempFolder());
  clone.git('clone', repo.commit().root, '.');
  return clone.verify(['--base', 'origin/main', ...flags]);
}

test('a signed approval travels with the change, through a formatter too, until the content changes', {
  tags: 'everyday',
}, async (context) => {
  const { repo, key } = onBranch(context);
  const file = await sign(repo.write({ 'deploy/app.yaml': 'replicas: 2\n' }), key);
  repo.write({ [file]: `\ufeff${JSON.stringify(JSON.parse(repo.read(file)), null, '\t').replaceAll('\n', '\r\n')}` });
  expect(await elsewhere(repo)).toMatchObject({ verdict: 'pass', findings: [{ approval: { signedBy: 'owner' } }] });
  expect((await elsewhere(repo.write({ 'deploy/app.yaml': 'replicas: 0\n' }))).verdict).toBe('block');
});

test('a signature is no use for another finding, or once altered', async (context) => {
  const { repo, key } = onBranch(context);
  const text = repo.read(await sign(repo.write({ 'deploy/app.yaml': 'replicas: 2\n' }), key));
  const [{ id }] = (await repo.write({ 'deploy/app.yaml': 'replicas: 0\n' }).verify(['--static'])).findings;
  for (const [forged, why] of [
    [text, 'for something else'],
    [JSON.stringify({ ...JSON.parse(text), fingerprint: id }), 'was altered'],
    ['{', 'not valid JSON'],
  ]) {
    const report = await repo.write({ [`.readback/approvals/${id}.json`]: forged }).verify(['--static']);
    expect(report.findings).toMatchObject([{ severity: 'block', next: expect.stringContaining(why) }]);
  }
});

test("only the base's signers count, so a change cannot bring its own", async (context) => {
  const { repo, key } = onBranch(context);
  const stranger = newKey();
  await sign(repo.write({ 'readback.yaml': settings(stranger, ''), 'deploy/app.yaml': '1' }), stranger);
  expect((await elsewhere(repo)).rulesOf()).toEqual(['block settings/loosened', 'block scope/red-zone']);
  await sign(repo, key);
  expect((await elsewhere(repo)).rulesOf()).toEqual(['note settings/loosened']);
});

test('signing changes no fingerprint, and is within any contract', async (context) => {
  const { repo, key } = onBranch(context, 'tests: false');
  const contract = join(tempFolder(), 'task.yaml');
  repo.write({ 'notes.md': 'x' });
  new Repo('/', '').write({ [contract]: 'allow: [notes.md]\ncriteria: [{ id: never, run: "exit 1" }]' });
  await sign(repo, key, ['--contract', contract]);
  expect((await elsewhere(repo, ['--contract', contract])).verdict).toBe('pass');
});
