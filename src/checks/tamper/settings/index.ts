import { formatOf } from '../../../tools/manifests/formats.ts';
import type { Evidence } from '../../check.ts';
import type { Examination } from '../weakening.ts';

export async function examineSettings(evidence: Evidence): Promise<Examination> {
  const files = evidence.change.files.filter(({ path, before, after }) => formatOf(path) && before?.id !== after?.id);
  if (files.length === 0) return { weakenings: [], examined: [], leftOut: [] };
  return (await import('./examine.ts')).examine(evidence, files);
}
