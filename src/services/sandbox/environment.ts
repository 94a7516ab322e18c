import { existsSync, statSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { HOOKED_AGENTS } from '../../agents/list.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { withoutGitLocators } from '../../platform/git/git.ts';
import { findOnPath, isInside } from '../../platform/paths.ts';
import { gradleHome } from '../../tools/gradle/home.ts';
import type { Stage } from '../../tools/results/runner.ts';

/** Readback's own, and what a package manager or test runner that started Readback says about its own run. */
const NOT_INHERITED =
  /^(READBACK_.*|npm_(package|lifecycle)_.*|npm_config_local_prefix|npm_command|INIT_CWD|NODE_TEST_CONTEXT|PWD|OLDPWD)$/;
/** These differ between two terminals of one person, and no test should depend on them. */
const VOLATILE =
  /^(_|SHLVL|COLUMNS|LINES|WINDOWID|GPG_TTY|(TERM|TMUX|SSH|XDG_SESSION|VSCODE|ITERM|KITTY|HYPERFINE).*)$/;
const isVolatile = (name: string): boolean =>
  VOLATILE.test(name) || HOOKED_AGENTS.some(({ variablePrefix }) => name.startsWith(variablePrefix));
const SEARCH_PATHS = ['PATH', 'PYTHONPATH', 'NODE_PATH'];
const TOOLCHAINS = ['node', 'python3', 'pytest', 'go', 'cargo', 'java', 'mvn', 'bwrap'];
/** These count only where they are installed, so that a run stored by an earlier release keeps its key. */
const FURTHER_TOOLCHAINS = ['ruby', 'php', 'dotnet', 'cmake', 'bun', 'gradle'];

export function inheritedEnvironment(): Record<string, string> {
  return Object.fromEntries(
    Object.entries(withoutGitLocators(process.env)).filter(([name]) => !NOT_INHERITED.test(name)),
  );
}

export function fingerprintEnvironment(env: Record<string, string>): string {
  const describe = (name: string): string | null => {
    const path = findOnPath(name, env.PATH);
    return path ? `${path} ${statSync(path).mtimeMs}` : null;
  };
  return fingerprint(
    Object.entries(env)
      .filter(([name]) => !isVolatile(name))
      .sort(),
    [...TOOLCHAINS.map(describe), ...FURTHER_TOOLCHAINS.flatMap((name) => describe(name) ?? [])],
  );
}

function activateVirtualEnvironment({ copy, root, folder, env }: Stage, carried: ReadonlySet<string>): void {
  const candidates = [folder, ''].flatMap((parent) => ['.venv', 'venv'].map((name) => join(parent, name)));
  const found = candidates.find((path) => carried.has(path) || existsSync(join(copy, path, 'pyvenv.cfg')));
  if (!found) return;
  env.VIRTUAL_ENV = join(root, found);
  env.PATH = `${join(root, found, 'bin')}${delimiter}${env.PATH}`;
}

/** Turns the person's environment into the one for a command in the copy. `carried` holds the carried paths. */
export function fitEnvironment(stage: Stage, liveRoot: string, carried: ReadonlySet<string>): void {
  const { env, root } = stage;
  for (const name of SEARCH_PATHS) {
    const entries = env[name]?.split(delimiter);
    if (entries)
      env[name] = entries
        .map((path) => (isInside(path, liveRoot) ? join(root, relative(liveRoot, path)) : path))
        .join(delimiter);
  }
  activateVirtualEnvironment(stage, carried);
  env.PATH = [
    env.PATH,
    ...new Set([stage.folder, ''].map((parent) => join(root, parent, 'node_modules', '.bin'))),
  ].join(delimiter);
  env.npm_config_update_notifier = 'false';
  // Left to themselves, these would reinstall into folders that the copy shares with the person.
  if (carried.size > 0) Object.assign(env, { UV_NO_SYNC: '1', pnpm_config_verify_deps_before_run: 'false' });
  if (!stage.sandboxed) return;
  env.TMPDIR = '/tmp';
  // With the network open, the person's own Gradle daemon would take the build, and run it outside the sandbox.
  env.GRADLE_OPTS = `${env.GRADLE_OPTS ?? ''} -Dorg.gradle.daemon=false`.trim();
  // npx would otherwise spend a minute on retries before it says that a tool is missing.
  if (stage.offline) env.npm_config_offline = 'true';
}

/** For when the person's caches cannot take what these tools download, or would not keep it. */
export function useOwnCaches({ env, cache }: Stage): void {
  Object.assign(env, {
    npm_config_cache: join(cache, 'npm'),
    PIP_CACHE_DIR: join(cache, 'pip'),
    UV_CACHE_DIR: join(cache, 'uv'),
  });
}

/** Where the package managers that an install command names keep their downloads. */
export function downloadFolders(env: Record<string, string>, home: string, command: string): string[] {
  const cargo = env.CARGO_HOME ?? join(home, '.cargo');
  const inHome = (...paths: string[]): string[] => paths.map((path) => join(home, path));
  const folders: [RegExp, string[]][] = [
    [/\bgo\b/, [env.GOMODCACHE ?? join(env.GOPATH?.split(delimiter)[0] ?? join(home, 'go'), 'pkg')]],
    [/\bcargo\b/, [join(cargo, 'registry'), join(cargo, 'git')]],
    [/\bmvnw?\b/, inHome('.m2/repository', '.m2/wrapper')],
    [/\bgradlew?\b/, ['caches', 'wrapper'].map((name) => join(gradleHome(env), name))],
    [/\bdotnet\b/, [env.NUGET_PACKAGES ?? join(home, '.nuget', 'packages')]],
    [/\bpnpm\b/, inHome('.local/share/pnpm/store', '.cache/pnpm')],
    [/\byarn\b/, inHome('.cache/yarn', '.yarn/berry')],
    [/\bbun\b/, inHome('.bun/install/cache')],
  ];
  return folders.flatMap(([manager, paths]) => (manager.test(command) ? paths : []));
}
