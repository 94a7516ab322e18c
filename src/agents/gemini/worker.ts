import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import { removeTree } from '../../platform/paths.ts';
import { giveBack } from '../model/agent-cli.ts';
import { HookFile } from '../setup/hook-file.ts';
import { parseObject } from '../setup/json-text.ts';
import { readText } from '../setup/text-file.ts';
import type { WorkerProcess } from '../worker/worker-process.ts';
import { guardHooks, type WorkingCli } from '../worker/working-cli.ts';
import { setup } from './setup.ts';
import type { Event } from './stream.ts';

/** The person's settings, with the run's hooks in place of any that `init` has put there. */
function settingsFor(child: WorkerProcess): string {
  const file = new HookFile(setup, setup.userFile(), readText(setup.userFile()));
  file.uninstall();
  const own: { hooks?: Record<string, unknown[]> } = getNodeValue(parseObject(setup.userFile(), file.text, true));
  // The guard must go on protecting the real home.
  const added = guardHooks(setup, child, { GEMINI_CLI_HOME: process.env.GEMINI_CLI_HOME ?? '' });
  const merged = Object.entries(added).map(([event, groups]) => [event, [...(own.hooks?.[event] ?? []), ...groups]]);
  return JSON.stringify({ ...own, hooks: { ...own.hooks, ...Object.fromEntries(merged) } });
}

/**
 * No flag adds a hook, and a file of system settings counts only if root owns it. So it gets a home in which all but the
 * settings is a link to the person's own. Returns what removes it.
 */
function mirrorHome(home: string, settings: string): () => void {
  const own = dirname(setup.userFile());
  const names = existsSync(own) ? readdirSync(own).filter((name) => name !== 'settings.json') : [];
  const links = [...names.map((name) => join('.gemini', name)), '.env', '.agents']
    .map((name) => ({ link: join(home, name), file: join(dirname(own), name) }))
    .filter(({ file }) => existsSync(file));
  removeTree(home);
  mkdirSync(join(home, '.gemini'), { recursive: true, mode: 0o700 });
  writeFileSync(join(home, '.gemini/settings.json'), settings, { mode: 0o600 });
  for (const { link, file } of links) symlinkSync(file, link);
  return () => {
    for (const { link, file } of links)
      if (/cred|account|token/.test(link.slice(home.length)) && existsSync(file)) giveBack(link, realpathSync(file));
    removeTree(home);
  };
}

export const worker: WorkingCli<Event> = {
  // It works only in a trusted folder, and trusting the worktree runs whatever the project's own settings name.
  obstacle(root) {
    if (!existsSync(join(root, '.gemini')) || setup.permission([], root).trust === 'trusted') return undefined;
    return {
      reason: "would load the project's .gemini folder, which you have not trusted",
      next: 'Start Gemini CLI in the repository and trust the folder, or set GEMINI_CLI_TRUST_WORKSPACE=true.',
    };
  },
  launch(child, model) {
    const home = join(child.order.scratchFolder, 'gemini-home');
    const removeHome = mirrorHome(home, settingsFor(child));
    return {
      args: [
        ...['--approval-mode', 'yolo', '-o', 'stream-json', `--include-directories=${dirname(child.order.reportFile)}`],
        ...(model ? [`--model=${model}`] : []),
      ],
      // In a container of its own, it could start no hook.
      env: { GEMINI_CLI_HOME: home, GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_SANDBOX: 'false', NO_BROWSER: 'true' },
      read({ type, role, content = '', tool_name, parameters, status, error, stats }) {
        if (role === 'assistant') child.sayPiece(content);
        if (tool_name === 'run_shell_command') child.tell('command', parameters?.command);
        if (tool_name === 'write_file' || tool_name === 'replace') child.touch(parameters?.file_path);
        if (type !== 'result') return;
        child.count(stats?.input_tokens, stats?.output_tokens);
        if (status !== 'success') child.failure = error?.message;
      },
      tidy: removeHome,
    };
  },
};
