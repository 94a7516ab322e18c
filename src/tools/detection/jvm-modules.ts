import { posix } from 'node:path';
import { folderOf, type Module, type ProjectFiles } from './project-files.ts';

export const JVM_CODE: RegExp = /(^|\/)src\/\w+\/.*\.(java|kt|scala|groovy)$/;
const STARTS_PROCESSES = /\bProcessBuilder\b|getRuntime\(\)\s*\.exec\(|\bGradleRunner\b/;

export async function jvmModule(projectFiles: ProjectFiles, folder: string, uses: string[]): Promise<Module> {
  const own = (await projectFiles.paths()).filter(
    (path) => path.startsWith(posix.join(folder, 'src/')) && JVM_CODE.test(path),
  );
  const texts = await Promise.all(own.map((path) => projectFiles.text(folderOf(path), posix.basename(path))));
  return {
    folder,
    uses,
    hasTests: own.some((path) => !path.startsWith(posix.join(folder, 'src/main/'))),
    opaque: texts.some((text) => STARTS_PROCESSES.test(text)) ? 'code' : undefined,
  };
}
