// npm runs this before it packs the package, and in its own clone when it installs from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';

const { env } = process;
// Stdout is npm's: `npm pack` prints the tarball's name there.
const npm = (...words) => execFileSync(process.execPath, [env.npm_execpath, ...words], { stdio: ['ignore', 2, 2] });

// To prepare its clone, npm starts a second npm that inherits --global. That one links the clone into the global
// folder, the first deletes the clone, and both report success. Failing here makes them undo it.
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';
if (env._PACOTE_NO_PREPARE_ && isGlobal && env.npm_config_install_links !== 'true') {
  console.error('readback: npm would leave a dangling link. Add --install-links to this `npm install -g` command.');
  process.exit(1);
}

const here = ['--prefix=.', '--global=false', '--location=project'];
if (!existsSync('node_modules/esbuild')) npm('ci', '--ignore-scripts', '--include=dev', '--no-audit', ...here);
rmSync('dist', { recursive: true, force: true });
npm('run', 'build:package', ...here);
