import type { Paint } from '../../presentation/text/terminal.ts';
import { formatRun, listRuns } from '../run/index.ts';

export async function runScreen(id: string, cwd: string, paint: Paint): Promise<string> {
  return (await listRuns([id], { cwd })).map((view) => formatRun(view, paint, false).trimEnd()).join('');
}
