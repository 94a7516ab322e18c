import { posix } from 'node:path';
import type { Ecosystem } from '../detection/project-files.ts';
import {
  folderOf,
  foldersAbove,
  type ProjectFiles,
  pathBetween,
  stringsIn,
  valueAt,
} from '../detection/project-files.ts';
import type { Suite } from '../results/test-run.ts';

type Manager = 'npm' | 'pnpm' | 'yarn' | 'yarn-berry' | 'bun';

/** Yarn 1 fails on a workspace without the script, so npm runs its workspaces. */
const COMMANDS: Record<Manager, { test: string; testAll: string; install: string; locked: string }> = {
  npm: { test: 'npm test', testAll: 'npm test --workspaces --if-present', install: 'npm install', locked: 'npm ci' },
  pnpm: {
    test: 'pnpm test',
    testAll: 'pnpm -r --no-bail test',
    install: 'pnpm install',
    locked: 'pnpm install --frozen-lockfile',
  },
  yarn: {
    test: 'yarn test',
    testAll: 'npm test --workspaces --if-present',
    install: 'yarn install',
    locked: 'yarn install --frozen-lockfile',
  },
  'yarn-berry': {
    test: 'yarn test',
    // One at a time, it stops at the first member that fails.
    testAll: 'yarn workspaces foreach --all --parallel --jobs 2 run test',
    install: 'yarn install',
    locked: 'yarn install --immutable',
  },
  bun: {
    test: 'bun run test',
    testAll: "bun run --filter '*' test",
    install: 'bun install',
    locked: 'bun install --frozen-lockfile',
  },
};
const LOCK_FILES: readonly [Manager, ...string[]][] = [
  ['pnpm', 'pnpm-lock.yaml'],
  ['yarn', 'yarn.lock'],
  ['bun', 'bun.lock', 'bun.lockb'],
  ['npm', 'package-lock.json', 'npm-shrinkwrap.json'],
];
const WATCHES = /\b(react-scripts|craco|react-app-rewired) test\b|--watch(All)?(\s|$)|(^|\s)vitest(?!.*\brun\b)(\s|$)/;

async function testScript(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  const script = valueAt(await projectFiles.data(folder, 'package.json'), 'scripts', 'test');
  return typeof script === 'string' && script.trim() && !script.includes('no test specified') ? script : undefined;
}

async function memberPatterns(projectFiles: ProjectFiles, folder: string): Promise<string[]> {
  const workspaces = valueAt(await projectFiles.data(folder, 'package.json'), 'workspaces');
  const pnpm = valueAt(await projectFiles.data(folder, 'pnpm-workspace.yaml'), 'packages');
  return [workspaces, valueAt(workspaces, 'packages'), pnpm].flatMap(stringsIn);
}

/** Whether a workspace's list of member patterns, in which `!` excludes, takes in a folder below it. */
async function isMember(workspace: string, patterns: string[], folder: string): Promise<boolean> {
  const { default: picomatch } = await import('picomatch');
  const path = pathBetween(workspace, folder);
  const matching = patterns.filter((pattern) =>
    picomatch.isMatch(path, posix.join(pattern.replace(/^!/, ''), '.').replace(/\/$/, '')),
  );
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}

/** The root of the workspace that a package belongs to or is the root of. */
export async function workspaceOf(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  for (const root of foldersAbove(folder)) {
    const patterns = await memberPatterns(projectFiles, root);
    if (patterns.length > 0 && (root === folder || (await isMember(root, patterns, folder)))) return root;
  }
  return undefined;
}

/** Corepack gives each tree the version that it names. Node 25 has none, and older ones have one with expired keys. */
const FETCH_COREPACK = 'npm install --global --prefix "$READBACK_TOOLS" corepack@0.34.6';

interface Choice {
  manager: Manager;
  locked: boolean;
  /** What fetches the manager under `--fresh`, for the tests as well. */
  fetch?: string;
  /** Whether the tests can call it. */
  isAvailable: boolean;
}

async function managerOf(projectFiles: ProjectFiles, folder: string): Promise<Choice> {
  const field = String(valueAt(await projectFiles.data(folder, 'package.json'), 'packageManager'));
  const [, declared, version = ''] = /^(\w+)(?:@(\d+\.\d+\.\d+))?/.exec(field) ?? [];
  const present: Manager[] = [];
  for (const [manager, ...names] of LOCK_FILES) if (await projectFiles.has(folder, ...names)) present.push(manager);
  const unlocked = (await projectFiles.has(folder, 'pnpm-workspace.yaml')) ? 'pnpm' : 'npm';
  const program = LOCK_FILES.find(([name]) => name === declared)?.[0] ?? present[0] ?? unlocked;
  const pinned = program === declared ? version : '';
  const isBerry =
    program === 'yarn' && (pinned ? !pinned.startsWith('1.') : await projectFiles.has(folder, '.yarnrc.yml'));
  const isOnPath = program === 'npm' || projectFiles.program(program) !== undefined;
  let fetch: string | undefined;
  if (program === 'bun' && !isOnPath) fetch = `npm install --global --prefix "$READBACK_TOOLS" bun@${pinned || 1}`;
  // The one on the PATH may be of any version: Yarn 1 refuses a project of Yarn 4.
  else if (/pnpm|yarn/.test(program) && (pinned || (isBerry && !isOnPath))) fetch = FETCH_COREPACK;
  return {
    manager: isBerry ? 'yarn-berry' : program,
    locked: present.includes(program),
    fetch,
    isAvailable: isOnPath || (projectFiles.fresh && fetch !== undefined),
  };
}

async function install(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  if (!(await projectFiles.has(folder, 'package.json', 'pnpm-workspace.yaml'))) return undefined;
  const root = (await workspaceOf(projectFiles, folder)) ?? folder;
  const { manager, locked, fetch, isAvailable } = await managerOf(projectFiles, root);
  // Only its own manager reads a lock file, so a missing one is fetched.
  const before = fetch ? `${fetch} && ` : isAvailable ? '' : 'npx --yes ';
  const command = `${before}${COMMANDS[manager][locked ? 'locked' : 'install']}`;
  return root === folder ? command : `(cd ${pathBetween(folder, root)} && ${command})`;
}

async function scriptSuite(projectFiles: ProjectFiles, folder: string): Promise<Suite | undefined> {
  const script = await testScript(projectFiles, folder);
  if (!script) return undefined;
  const { manager, isAvailable } = await managerOf(projectFiles, (await workspaceOf(projectFiles, folder)) ?? folder);
  const command = COMMANDS[isAvailable ? manager : 'npm'].test;
  return {
    folder,
    command: WATCHES.test(script) ? `CI=true ${command}` : command,
    install: await install(projectFiles, folder),
  };
}

async function everyMemberSuite(projectFiles: ProjectFiles, folder: string): Promise<Suite | undefined> {
  const { manager, isAvailable } = await managerOf(projectFiles, folder);
  const npmKnowsMembers = valueAt(await projectFiles.data(folder, 'package.json'), 'workspaces') !== undefined;
  if (!isAvailable && !npmKnowsMembers) return undefined;
  const packages = (await projectFiles.manifests(/^package\.json$/)).map(folderOf);
  const scripts = await Promise.all(packages.map((member) => testScript(projectFiles, member)));
  if (manager === 'bun' && !scripts.some(Boolean))
    return { folder, command: 'bun test', install: await install(projectFiles, folder) };
  const command = COMMANDS[isAvailable ? manager : 'npm'].testAll;
  return { folder, command, install: await install(projectFiles, folder) };
}

/** Node and Bun each bring a runner, which needs no script. */
async function bareNodeTestSuite(projectFiles: ProjectFiles, folder: string): Promise<Suite | undefined> {
  const files = await projectFiles.files(folder, /^(tests?|__tests__|src|lib)\/$/);
  for (const file of files
    .filter((path) => /([._-](test|spec)|(^|\/)test(-[^/]*|\/[^/]*)?)\.[cm]?[jt]sx?$/.test(path))
    .slice(0, 20)) {
    const text = await projectFiles.text(folderOf(file), posix.basename(file));
    const isForNode = /(?<![._-]spec)\.[cm]?js$/.test(file) && /['"]node:test['"]/.test(text);
    const command = /['"]bun:test['"]/.test(text) ? 'bun test' : isForNode && 'node --test';
    if (command) return { folder, command, install: await install(projectFiles, folder) };
  }
  return undefined;
}

async function packageSuite(projectFiles: ProjectFiles, folder: string): Promise<Suite | undefined> {
  const root = await workspaceOf(projectFiles, folder);
  const whole =
    root === undefined
      ? undefined
      : ((await scriptSuite(projectFiles, root)) ?? (await everyMemberSuite(projectFiles, root)));
  if (whole) return whole;
  // A manifest that no longer parses has to fail its tests, not hide them.
  const isBroken = (await projectFiles.data(folder, 'package.json')) === undefined;
  if (isBroken && /"test"\s*:/.test(await projectFiles.text(folder, 'package.json')))
    return { folder, command: 'npm test', install: 'npm install' };
  return scriptSuite(projectFiles, folder);
}

export const ecosystem: Ecosystem = {
  owns: /\.([cm]?[jt]sx?|vue|svelte|astro)$|(^|\/)(package(-lock)?\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|tsconfig[^/]*\.json)$/,
  install,

  async suiteFor(projectFiles, folder) {
    const packages = await projectFiles.holding(folder, 'package.json', 'pnpm-workspace.yaml');
    for (const candidate of packages) {
      const suite = await projectFiles.once(`package ${candidate}`, () => packageSuite(projectFiles, candidate));
      if (suite) return suite;
    }
    for (const candidate of new Set([...packages, '', ...foldersAbove(folder).reverse()])) {
      const suite = await projectFiles.once(`node:test ${candidate}`, () => bareNodeTestSuite(projectFiles, candidate));
      if (suite) return suite;
    }
    return undefined;
  },
};
