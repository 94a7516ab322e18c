import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Ecosystem, ProjectFiles } from '../detection/project-files.ts';
import { gradleHome } from './home.ts';

const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const BUILDS = ['build.gradle', 'build.gradle.kts'];

/** The wrapper downloads Gradle on first use, which a closed network forbids. */
async function wrapperCanStart(projectFiles: ProjectFiles, folder: string): Promise<boolean> {
  const wrapper = posix.join(folder, 'gradle/wrapper');
  const jar = posix.join(wrapper, 'gradle-wrapper.jar');
  if (!(await projectFiles.has(wrapper, 'gradle-wrapper.jar')) && !projectFiles.onDisk(jar)) return false;
  const properties = await projectFiles.text(wrapper, 'gradle-wrapper.properties');
  const [, name = 'unknown'] = /^distributionUrl\b.*\/([\w.+-]+)\.zip/m.exec(properties) ?? [];
  const downloads = join(gradleHome(projectFiles.env), 'wrapper/dists', name);
  const isWhole = (download: string): boolean => existsSync(join(downloads, download, `${name}.zip.ok`));
  return projectFiles.fresh || (existsSync(downloads) && readdirSync(downloads).some(isWhole));
}

async function programFor(projectFiles: ProjectFiles, folder: string): Promise<string> {
  const usesWrapper =
    (await projectFiles.has(folder, 'gradlew')) &&
    (!projectFiles.program('gradle') || (await wrapperCanStart(projectFiles, folder)));
  // A daemon would outlive the copy.
  return `${usesWrapper ? './gradlew' : 'gradle'} --no-daemon`;
}

async function install(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  if (!(await projectFiles.has(folder, ...SETTINGS, ...BUILDS))) return undefined;
  const program = await programFor(projectFiles, folder);
  // Only a test task fetches what tests need at run time. It fails when it selects no test, and sources that do not
  // compile are for the test run to report, so the last call only shows that the build can be read.
  return `{ ${program} --continue test --tests NoSuchTest || ${program} help; }`;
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
