// @module-tag slow
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../run/delegate.ts';
import { filesUnder, Repo, tempFolder } from '../support/repo.ts';
import { until } from './cluster.mjs';
import { replay } from './replay.ts';
import { team } from './team.ts';

const SLOW = { timeout: 420_000 };

test(
  '20 contracts are done on two machines and judged on a third, wait out a restart, and each lands once',
  SLOW,
  async (context) => {
    const { repo, cluster, machine, submit, run, sign, contract, note, onRemote, historyOf } = await team(context);
    const [judge] = await Promise.all([
      machine('judge', '--role', 'judge', '--jobs', '3'),
      machine('one', '--role', 'work'),
      machine('two', '--role', 'work'),
    ]);
    const files = Array.from({ length: 20 }, (_, index) => contract(`note${index}`));
    const first = await submit(...files);
    expect([first.code, first.runs.map(({ status }) => status)]).toEqual([0, files.map(() => 'verified')]);
    expect(first.stderr).not.toContain('Warning');
    const starts = note('starts').trim().split('\n');
    expect([starts.length, new Set(starts.map((line) => line.split(' ')[1]))]).toEqual([20, new Set(['one', 'two'])]);
    expect(note('seen')).toContain('PATH=');
    expect(note('seen')).not.toContain('TEMPORAL_');
    expect(repo.git('show', first.ref)).toContain('+note0');
    expect(await submit(files[0], files[0])).toMatchObject({
      runs: [{ id: first.id }],
      stderr: expect.stringContaining('submitted before'),
    });
    expect(onRemote('rev-list', '--count', 'main')).toBe('1');

    await cluster.server.stop('SIGTERM');
    await cluster.startServer();
    for (const { approval } of first.runs) await sign(approval.code);
    await until(
      async () =>
        (await Promise.all([run('--resume'), run('--resume')]))[0].runs.every(({ status }) => status === 'merged'),
      () => judge.output,
    );

    const { runs } = await run('--list');
    expect(runs.map(({ merged }) => merged).sort()).toEqual(
      onRemote('rev-list', 'main', `^${first.base}`).split('\n').sort(),
    );
    for (const { merged, verdict } of runs)
      expect(verdict).toMatchObject({ verdict: 'pass', tree: onRemote('rev-parse', `${merged}^{tree}`) });
    // One at a time, so no merged result was verified in vain.
    expect(judge.output.match(/has moved/g)).toHaveLength(19);
    expect(note('starts').trim().split('\n')).toHaveLength(20);
    expect((await repo.run(['log', '-n', '100'])).stdout.match(/ pass /g)).toHaveLength(39);
    await until(
      () => onRemote('for-each-ref', 'refs/readback') === '',
      () => 'the refs to go',
    );
    // Two processes delivered each approval at once.
    const updatesOf = ({ id }) =>
      historyOf(id).events.filter((event) => event.workflowExecutionUpdateAcceptedEventAttributes);
    expect(runs.map((each) => updatesOf(each).length)).toEqual(runs.map(() => 1));
    await replay(historyOf(runs[0].id));
  },
);

test("a killed machine's step finishes elsewhere, and a cancel ends the worker", SLOW, async (context) => {
  const { machine, submit, run, contract, note, notes } = await team(context);
  const [, doomed] = await Promise.all([machine('judge', '--role', 'judge'), machine('one', '--role', 'work')]);
  const lingering = async (name) => {
    writeFileSync(join(notes, 'pid'), '');
    const { id } = await submit(contract(name, 'linger'), '--detach');
    await until(
      () => note('pid') !== '',
      () => doomed.output,
    );
    return { id, pid: note('pid').trim() };
  };
  const cancelled = await lingering('unwanted');
  expect(await run('--cancel', cancelled.id)).toMatchObject({ status: 'cancelled' });
  expect(isAlive(cancelled.pid)).toBe(false);

  const { id } = await lingering('slow');
  await doomed.stop('SIGKILL');
  writeFileSync(join(notes, 'go'), '');
  await machine('two', '--role', 'work');
  expect(await run('--resume', id)).toMatchObject({
    code: 0,
    status: 'verified',
    attempts: [{ files: ['notes/slow.txt'] }],
  });
  expect(note('starts')).toBe('unwanted one\nslow one\nslow two\n');
});

test(
  'a block is a result, hidden criteria stay with the judge, and only a listed key approves',
  SLOW,
  async (context) => {
    const setting = await team(context);
    const { repo, cluster, machine, submit, run, runIn, sign, otherKey, contract, note, onRemote, remote, historyOf } =
      setting;
    const [, hand] = await Promise.all([
      machine('judge', '--role', 'judge', '--jobs', '2'),
      machine('one', '--role', 'work'),
    ]);
    const hidden = { id: 'secret', hidden: true, says: 'cormorant', run: 'echo cormorant; test ! -e stray.txt' };
    const files = [
      contract('bad', 'stray', [hidden]),
      contract('red', 'deploy'),
      contract('yes', 'propose'),
      contract('no', 'propose'),
    ];
    const [bad, red, yes, no] = (await submit(...files)).runs;
    expect([bad, red, yes, no].map(({ status }) => status)).toEqual(['rejected', 'rejected', 'proposal', 'proposal']);
    expect(note('starts').match(/^bad/gm)).toHaveLength(2);
    expect(note('seen')).toContain('The hidden criterion "secret" does not hold.');
    const workInputs = historyOf(bad.id).events.flatMap(({ activityTaskScheduledEventAttributes: task }) =>
      task?.taskQueue.name.endsWith('-work') ? atob(task.input.payloads[0].data) : [],
    );
    const onWorkMachine = [
      ...workInputs,
      note('seen'),
      ...filesUnder(hand.home).map((file) => readFileSync(file, 'utf8')),
    ];
    expect([workInputs.length, onWorkMachine.filter((text) => text.includes('cormorant'))]).toEqual([2, []]);

    await sign(red.verdict.findings[0].approval.code);
    await sign(yes.approval.code);
    expect((await run('--resume', red.id, yes.id)).runs.map(({ status }) => status)).toEqual(['verified', 'verified']);
    const waiting = await run('--resume', no.id, '--decline', 'No table.');
    expect([waiting.status, note('seen').includes('No table.')]).toEqual(['verified', true]);

    await sign(waiting.approval.code, otherKey);
    expect(await run('--resume', no.id)).toMatchObject({
      status: 'verified',
      stderr: expect.stringContaining('its key is not under approvals.signers'),
    });
    expect(onRemote('rev-list', '--count', 'main')).toBe('1');

    const folder = tempFolder();
    const colleague = new Repo(join(folder, 'clone'), join(folder, 'state'));
    repo.git('clone', '--quiet', remote, colleague.root);
    const { approval } = await runIn(colleague, ['--temporal', cluster.address, '--resume', no.id]);
    await sign(approval.code, undefined, colleague);
    expect(await runIn(colleague, ['--resume'])).toMatchObject({ code: 0, status: 'merged' });
    expect((await run('--resume', no.id)).merged).toBe(onRemote('rev-parse', 'main'));
  },
);

test(
  'what cannot work is refused with the next step, and a remote that is away is waited for',
  SLOW,
  async (context) => {
    const { repo, cluster, machine, remote, run, submit, contract } = await team(context);
    expect((await submit(contract('idle'), '--detach')).stderr).toContain('No machine has the role judge yet');
    expect(
      (
        await repo.run(['run', contract('idle'), '--temporal', cluster.address], {
          env: { TEMPORAL_NAMESPACE: 'other' },
        })
      ).stderr,
    ).toContain('check TEMPORAL_NAMESPACE');
    for (const [address, says] of [
      ['', 'takes HOST:PORT'],
      [`http://${cluster.address}`, 'takes HOST:PORT'],
      [cluster.address, 'check TEMPORAL_NAMESPACE'],
    ])
      expect(await repo.run(['worker', '--temporal', address], { env: { TEMPORAL_NAMESPACE: 'other' } })).toMatchObject(
        {
          code: 2,
          stderr: expect.stringContaining(says),
        },
      );
    expect((await submit(contract('idle'), '--remote', 'nowhere')).stderr).toContain('--remote NAME');
    repo.write({ 'notes/local.txt': 'x' }).commit();
    expect(await submit(contract('idle'))).toMatchObject({ code: 2, stderr: expect.stringContaining('Push it first') });

    await machine('judge', '--role', 'judge');
    const hand = machine('one', '--role', 'work');
    renameSync(remote, `${remote}.away`);
    await hand;
    await until(
      async () => /is tried again: git ls-remote origin failed/.test((await run('--resume', '--detach')).stderr),
      () => 'word of the remote',
    );
    renameSync(`${remote}.away`, remote);
    expect(await run('--resume')).toMatchObject({ status: 'verified' });
    expect((await hand).output).not.toContain('No workflows');
  },
);
