import { posix } from 'node:path';
import { shellQuote } from '../../core/shell-quote.ts';
import { type Ecosystem, type ProjectFiles, stringsIn, valueAt } from '../detection/project-files.ts';

const SETTINGS = ['phpunit.xml', 'phpunit.dist.xml', 'phpunit.xml.dist'];
const INSTALL = 'composer install --no-interaction --no-progress';

/** What PHPUnit has to be told, where no settings file lies in the project's folder. Undefined without tests. */
async function argumentsIn(
  projectFiles: ProjectFiles,
  folder: string,
  autoload?: string,
): Promise<string[] | undefined> {
  if (await projectFiles.has(folder, ...SETTINGS)) return [];
  const files = (await projectFiles.files(folder, /^[Tt]ests?\/$/)).map((path) => posix.relative(folder, path));
  const settings = files.find((path) => SETTINGS.includes(path.replace(/^[^/]+\//, '')));
  if (settings) return ['-c', settings];
  const tests = files.find((path) => /\/.*Test\.php$/.test(path))?.replace(/\/.*/, '');
  const bootstrap = files.find((path) => path === `${tests}/bootstrap.php`);
  const loader = bootstrap ?? autoload;
  return tests === undefined ? undefined : [...(loader ? ['--bootstrap', loader] : []), tests];
}

async function commandIn(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  const manifest = await projectFiles.data(folder, 'composer.json');
  const [vendor = 'vendor'] = stringsIn([valueAt(manifest, 'config', 'vendor-dir')]);
  const [bin = `${vendor}/bin`] = stringsIn([valueAt(manifest, 'config', 'bin-dir')]);
  const needs = (name: string): boolean => valueAt(manifest, 'require-dev', name) !== undefined;
  const program = posix.join(bin, needs('pestphp/pest') ? 'pest' : 'phpunit');
  const isInstalled = projectFiles.fresh ? manifest !== undefined : projectFiles.onDisk(posix.join(folder, program));
  const usesMachines = !isInstalled && !needs('pestphp/pest') && projectFiles.program('phpunit') !== undefined;

  const autoload = `${vendor}/autoload.php`;
  const hasComposer = manifest !== undefined && projectFiles.program('composer') !== undefined;
  const hasLoader = isInstalled || projectFiles.onDisk(posix.join(folder, autoload));
  // A project that needs no package but PHPUnit lacks only its autoloader, which takes no download.
  const first = usesMachines && hasComposer && !hasLoader ? 'composer dump-autoload --dev && ' : '';

  const args = await argumentsIn(projectFiles, folder, hasLoader || first ? autoload : undefined);
  const script = stringsIn([valueAt(manifest, 'scripts', 'test')].flat()).join(' && ');
  // Any other script needs programs that only `composer install` brings.
  const canRunScript = !usesMachines || !args || /^phpunit\b[^&|;]*$/.test(script);
  if (script && canRunScript && hasComposer) return `${first}composer test`;
  if (!args) return undefined;
  // Symfony's bridge brings a PHPUnit of its own.
  const hasLauncher = needs('symfony/phpunit-bridge') && (await projectFiles.has(posix.join(folder, 'bin'), 'phpunit'));
  return first + [hasLauncher ? 'bin/phpunit' : usesMachines ? 'phpunit' : program, ...args].map(shellQuote).join(' ');
}

const install: Ecosystem['install'] = async (projectFiles, folder) =>
  (await projectFiles.has(folder, 'composer.json')) ? INSTALL : undefined;

export const ecosystem: Ecosystem = {
  owns: /\.(php|phpt|twig)$|(^|\/)(composer\.(json|lock)|phpunit[\w.-]*\.xml(\.dist)?)$/,
  install,

  async suiteFor(projectFiles, changed) {
    const folders = await projectFiles.holding(changed, 'composer.json', ...SETTINGS);
    // The packages of one repository are mostly installed and tested together, at its root.
    const isInstalled = (folder: string): boolean => projectFiles.onDisk(posix.join(folder, 'vendor'));
    const isTestFolder = (folder: string): boolean => /(^|\/)[Tt]ests?$/.test(folder);
    for (const folder of new Set([...folders.filter(isInstalled), ...folders, ''])) {
      if (isTestFolder(folder)) continue;
      const command = await projectFiles.once(`php ${folder}`, () => commandIn(projectFiles, folder));
      if (command) return { folder, command, install: await install(projectFiles, folder) };
    }
    return undefined;
  },
};
