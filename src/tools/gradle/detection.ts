import type { Ecosystem, ProjectFiles } from '../detection/project-files.ts';

const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const BUILDS = ['build.gradle', 'build.gradle.kts'];

async function programFor(projectFiles: ProjectFiles, folder: string): Promise<string> {
  // A daemon would outlive the copy.
  return `${(await projectFiles.has(folder, 'gradlew')) ? './gradlew' : 'gradle'} --no-daemon`;
}

async function install(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  return (await projectFiles.has(folder, ...SETTINGS, ...BUILDS))
    ? `${await programFor(projectFiles, folder)} testClasses`
    : undefined;
}

export const ecosystem: Ecosystem = {
  owns: /\.(java|kts?|scala|groovy|gradle)$/,
  install,

  async suiteFor(projectFiles, changed) {
    const folder =
      (await projectFiles.holding(changed, ...SETTINGS))[0] ?? (await projectFiles.holding(changed, ...BUILDS)).at(-1);
    // A project with both builds has one set of tests.
    if (folder === undefined || (await projectFiles.has(folder, 'pom.xml'))) return undefined;
    // Gradle skips tests that it takes to be up to date, and then writes no report.
    const command = `${await programFor(projectFiles, folder)} --no-build-cache --continue cleanTest test`;
    return { folder, command, install: await install(projectFiles, folder) };
  },
};
