import type { Ecosystem } from './ecosystem.ts';
import type { Survey } from './survey.ts';

async function programFor(survey: Survey, folder: string): Promise<string> {
  // The wrapper downloads Maven on first use, which a closed network forbids.
  return !survey.program('mvn') && (await survey.has(folder, 'mvnw')) ? './mvnw' : 'mvn';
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

export const maven: Ecosystem = {
  owns: /\.(java|kt|scala|groovy)$|(^|\/)pom\.xml$/,
  install: async (survey, folder) =>
    (await survey.has(folder, 'pom.xml')) ? installWith(await programFor(survey, folder)) : undefined,

  async suiteFor(survey, changed) {
    const folder = (await survey.holding(changed, 'pom.xml')).at(-1);
    if (folder === undefined) return undefined;
    const program = await programFor(survey, folder);
    return { folder, command: `${program} -B test`, install: installWith(program) };
  },
};
