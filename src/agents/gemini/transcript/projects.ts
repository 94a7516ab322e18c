import { basename, dirname, join } from 'node:path';
import { readPart, sizeOf } from '../../transcripts/files.ts';
import { asObject, parseObject } from '../../transcripts/json.ts';

const PATH_BYTES = 4096;

/** A transcript does not name its working folder, but the folder of `.gemini/tmp` that holds it does. */
export function projectRootOf(projectFolder: string): string | undefined {
  const marked = readPart(join(projectFolder, '.project_root'), 0, PATH_BYTES).trim();
  if (marked !== '') return marked;
  const registry = join(dirname(dirname(projectFolder)), 'projects.json');
  const projects = asObject(parseObject(readPart(registry, 0, sizeOf(registry) ?? 0))?.projects);
  return Object.keys(projects).find((root) => projects[root] === basename(projectFolder));
}
