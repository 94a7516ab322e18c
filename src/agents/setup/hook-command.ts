import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';
import { shorten } from '../../core/words.ts';
import { commandLinePath } from '../../platform/package-files.ts';
import { EXIT_TO_WAKE } from '../hook-events.ts';

// Most agents take exit 1 for a visible warning. One takes the 127 of a missing program for a denial.
// The comment marks the entry as Readback's, wherever Readback is installed.
const ENDING = '|| exit 1 # readback';
const NOT_RUN = JSON.stringify({ type: 'progress', message: 'Readback did not run, so this step was not checked.' });
/** Copilot takes any failure for a denial. It also runs Claude Code's hooks, and only its hooks get that variable. */
const ENDINGS: Record<string, string> = {
  'claude-code': `|| [ -n "$COPILOT_PROJECT_DIR" ] ${ENDING}`,
  copilot: `|| echo '${NOT_RUN}' # readback`,
};
const WAKER_ENDING = ` --wake; [ $? != ${EXIT_TO_WAKE} ] || exit 2 # readback`;
const SELF_TEST_MS = 20_000;
/** Links that outlive an upgrade, unlike the versioned folders that they lead to. */
const LASTING_NODES = ['/opt/homebrew/bin/node', '/home/linuxbrew/.linuxbrew/bin/node', '/usr/local/bin/node'];

/** One agent expands `$NAME` in its settings whatever the quotes, so a `$` is parted from what follows it. */
export function quote(path: string): string {
  const forward = process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
  return `'${forward.replaceAll("'", "'\\''").replaceAll('$', () => "$''")}'`;
}

/** Names Node and this copy of Readback in full, since an agent that an editor starts has another PATH. */
export function machineProgram(): string {
  const node = LASTING_NODES.find((link) => existsSync(link) && realpathSync(link) === process.execPath);
  return `${quote(node ?? process.execPath)} ${quote(commandLinePath)}`;
}

export const machineCommand = (agent: string): string =>
  `${machineProgram()} hook ${agent} ${ENDINGS[agent] ?? ENDING}`;

/** For a file that other machines read too. */
export function sharedCommand(agent: string): string {
  return `readback hook ${agent} ${ENDINGS[agent] ?? ENDING}`;
}

/** What `init` writes for this copy of Readback, or wrote in an earlier release. */
export function writtenCommands(agent: string): string[] {
  const current = [machineCommand(agent), sharedCommand(agent)];
  return [...current, ...current.map((command) => command.replace(ENDINGS[agent] ?? ENDING, ENDING))];
}

/** The same program as a waker. Only its own exit code becomes the 2 that wakes, since wrong usage exits with 2 as well. */
export const wakerFor = (command: string): string =>
  command.replace(/^(.* hook [\w-]+) \|\| .*$/s, (_, call: string) => `${call}${WAKER_ENDING}`);

export const isWaker = (command: string): boolean => command.endsWith(WAKER_ENDING);

export function isOwnCommand(command: string): boolean {
  return command.endsWith(ENDING) || /^(npx )?readback hook [\w-]+$/.test(command);
}

export function missingPathIn(command: string): string | undefined {
  const words = command.match(/(?:'[^']*'|\\')+/g) ?? [];
  const paths = words.map((word) => word.replace(/'([^']*)'|\\'/g, (_, quoted?: string) => quoted ?? "'"));
  return paths.find((path) => isAbsolute(path) && !existsSync(path));
}

/** Runs the command as an agent would. Returns why it failed, or nothing if Readback answered. */
export function selfTestFailure(command: string): string | undefined {
  // npm and npx put folders on the PATH that the agent will not have.
  const PATH = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'))
    .join(delimiter);
  const { status, stdout, stderr, error } = spawnSync(existsSync('/bin/sh') ? '/bin/sh' : 'sh', ['-c', command], {
    input: JSON.stringify({ hook_event_name: 'ReadbackSelfTest' }),
    env: { ...process.env, PATH },
    encoding: 'utf8',
    timeout: SELF_TEST_MS,
  });
  if (status === 0 && /^\s*\{\s*"readback":\s*"ok"\s*\}\s*$/.test(stdout)) return undefined;
  return shorten(stderr?.trim() || error?.message || `it answered "${stdout.trim()}" with exit ${status}`, 200);
}
