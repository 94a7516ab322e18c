import { readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import type { AgentSetup } from './setup/agent.ts';
/** A process in which a person talks to the agent. */
export interface Terminal {
  words: string[];
  env: Record<string, string>;
}

const recordsOf = (pid: string, name: string): string[] => readFileSync(`/proc/${pid}/${name}`, 'utf8').split('\0');

/** The agent's terminals that were started in a folder. Only Linux shows another process's environment. */
export function terminalsIn({ program }: AgentSetup, folder: string): Terminal[] {
  const pids = process.platform === 'linux' ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  return pids.flatMap((pid) => {
    try {
      const words = recordsOf(pid, 'cmdline');
      if (basename(words[0] ?? '') !== program || !/^\/dev\/(pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/0`)))
        return [];
      if (readlinkSync(`/proc/${pid}/cwd`) !== realpathSync(folder)) return [];
      const pairs = recordsOf(pid, 'environ').map((pair) => /^([^=]*)=?(.*)$/s.exec(pair)?.slice(1) ?? []);
      return { words, env: Object.fromEntries(pairs) };
    } catch {
      // It has ended, or belongs to another user.
      return [];
    }
  });
}
