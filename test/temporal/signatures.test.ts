// @module-tag slow
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { replayRun } from '../../src/features/run/protocol/protocol.ts';
import { activitiesOf } from '../../src/features/run/temporal/activities.ts';
import { SharedGit } from '../../src/features/run/temporal/shared-git.ts';
import { signable } from '../../src/features/run/temporal/subjects.ts';
import { signApproval } from '../../src/services/approvals/signed.ts';
import { withProject } from '../../src/services/project.ts';
import { Repo, tempFolder } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';

afterEach(() => vi.useRealTimers());

test("the judge takes a merge's signature only fresh, for that run and commit, and by a key that is still listed", async (context) => {
  needs(context, 'ssh');
  const key = join(tempFolder(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', 'owner', '-f', key]);
  const repo = Repo.create({
    'readback.yaml': JSON.stringify({ approvals: { signers: { owner: readFileSync(`${key}.pub`, 'utf8') } } }),
  });
  repo.git('remote', 'add', 'origin', repo.root);
  const spec = { id: 'one', branch: 'main', base: 'base', attempts: 1 };
  const verified = (commit) =>
    replayRun(spec, [
      { type: 'baseline', proofs: [] },
      { type: 'work', commit },
      { type: 'judge', verdict: { verdict: 'pass', tree: 'tree', findings: [] }, unproposed: [] },
    ]);
  const signedAgo = (minutes) => {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - minutes * 60_000 });
    const text = signApproval({ finding: { message: 'Merge it.' } }, key, [...signable(spec, verified('a')).keys()][0]);
    vi.useRealTimers();
    return text;
  };
  await withProject({ cwd: repo.root, home: repo.home }, async (project) => {
    const { checkApproval } = activitiesOf({ project, shared: await SharedGit.open(project, 'origin') }, 'judge');
    const fresh = signedAgo(1);
    expect(await checkApproval(spec, verified('a'), fresh)).toMatchObject({ event: { type: 'approve' } });
    for (const minutes of [11, -11])
      expect((await checkApproval(spec, verified('a'), signedAgo(minutes))).flaw).toContain('within the last');
    expect((await checkApproval(spec, verified('b'), fresh)).flaw).toContain('not for what the run waits on');
    expect((await checkApproval({ ...spec, id: 'two' }, verified('a'), fresh)).flaw).toContain(
      'not for what the run waits on',
    );
    repo.write({ 'readback.yaml': 'tests: false\n' }).commit();
    expect((await checkApproval(spec, verified('a'), fresh)).flaw).toContain('lists no approvals.signers');
  });
});

test('settings that a machine cannot read are an error, and only absent ones are the defaults', async () => {
  const repo = Repo.create({ 'a.txt': 'a' });
  repo.git('remote', 'add', 'origin', repo.root);
  repo.write({ 'readback.yaml': 'zones: { red: [a.txt] }\n' }).commit();
  await withProject({ cwd: repo.root, home: repo.home }, async (project) => {
    const shared = await SharedGit.open(project, 'origin');
    expect([await shared.settingsAt('HEAD~'), await shared.settingsAt('HEAD')]).toEqual([
      '',
      'zones: { red: [a.txt] }',
    ]);
    const blob = repo.git('rev-parse', 'HEAD:readback.yaml');
    rmSync(repo.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
    await expect(shared.settingsAt('HEAD')).rejects.toThrow('git cat-file failed');
  });
});
