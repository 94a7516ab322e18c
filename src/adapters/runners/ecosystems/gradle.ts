import type { Ecosystem } from './ecosystem.ts';
import type { Survey } from './survey.ts';

const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const BUILDS = ['build.gradle', 'build.gradle.kts'];

async function programFor(survey: Survey, folder: string): Promise<string> {
  // A daemon would outlive the copy.
  return `${(await survey.has(folder, 'gradlew')) ? './gradlew' : 'gradle'} --no-daemon`;
}

async function install(survey: Survey, folder: string): Promise<string | undefined> {
  return (await survey.has(folder, ...SETTINGS, ...BUILDS))
    ? `${await programFor(survey, folder)} testClasses`
    : undefined;
}

export const gradle: Ecosystem = {
  owns: /\.(java|kts?|scala|groovy|gradle)$/,
  install,

  async suiteFor(survey, changed) {
    const folder = (await survey.holding(changed, ...SETTINGS))[0] ?? (await survey.holding(changed, ...BUILDS)).at(-1);
    // A project with both builds has one set of tests.
    if (folder === undefined || (await survey.has(folder, 'pom.xml'))) return undefined;
    // Gradle skips tests that it takes to be up to date, and then writes no report.
    const command = `${await programFor(survey, folder)} --no-build-cache --continue cleanTest test`;
    return { folder, command, install: await install(survey, folder) };
  },
};
