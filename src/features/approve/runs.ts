import { print } from '../../presentation/command-line/options.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import type { Paint } from '../../presentation/text/terminal.ts';
import { paintFor } from '../../presentation/text/terminal.ts';
import { formatRun, listRuns, mergeApproved, offerRun } from '../run/index.ts';
import type { Approved } from './terminal.ts';

export async function runScreen(id: string, cwd: string, paint: Paint): Promise<string> {
  return (await listRuns([id], { cwd })).map((view) => formatRun(view, paint, false).trimEnd()).join('');
}

/** Completes a merge, or offers to run a contract that was just signed. Gives the run that it merged, or tried to. */
export async function carryOn(
  sequel: NonNullable<Approved['sequel']>,
  cwd: string | undefined,
  asJson: boolean,
): Promise<{ id: string; status: string } | undefined> {
  if ('contract' in sequel) {
    if (!asJson) await offerRun(sequel.contract, cwd);
    return undefined;
  }
  const view = await inSession(async ({ signal, onProgress }) =>
    mergeApproved(sequel.run, { cwd: sequel.folder, signal, onLive: (_, { text }) => onProgress(text) }),
  );
  const screen = formatRun(view, paintFor(process.stdout));
  if (!asJson) print(view.status === 'merged' ? `${screen.split('\n')[0]}\n` : screen);
  return { id: view.id, status: view.status };
}
