import type { Ecosystem, ProjectFiles } from '../detection/project-files.ts';
import { buildOf } from './modules.ts';

async function programFor(projectFiles: ProjectFiles, folder: string): Promise<string> {
  // The wrapper downloads Maven on first use, which a closed network forbids.
  return !projectFiles.program('mvn') && (await projectFiles.has(folder, 'mvnw')) ? './mvnw' : 'mvn';
}

/**
 * Surefire fetches its provider only once it has a test class to run, which `dependency:go-offline` never reaches.
 * So this selects every class and no method, and then removes the empty reports.
 */
function installWith(program: string): string {
  const options = "'-Dtest=*Test*#noSuchMethod' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false";
  const removeReports = "find . -path '*/target/surefire-reports' -prune -exec rm -r {} +";
  return `${program} -B -q test -Dmaven.test.failure.ignore=true ${options} && ${removeReports}`;
}

export const ecosystem: Ecosystem = {
  owns: /\.(java|kt|scala|groovy)$|(^|\/)pom\.xml$/,
  install: async (projectFiles, folder) =>
    (await projectFiles.has(folder, 'pom.xml')) ? installWith(await programFor(projectFiles, folder)) : undefined,

  async suiteFor(projectFiles, changed) {
    const folder = await buildOf(projectFiles, changed);
    if (folder === undefined) return undefined;
    const program = await programFor(projectFiles, folder);
    return { folder, command: `${program} -B test`, install: installWith(program) };
  },
};
