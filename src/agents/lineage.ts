import { spawnSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { statsOf } from '../platform/disk.ts';
import { HOOKED_AGENTS } from './list.ts';

interface Ancestor {
  words: string[];
  readsTerminal: boolean;
}

/** Who started this process. */
export interface Lineage {
  /** The processes between this one and the nearest agent, nearest first. */
  between: Ancestor[];
  /** That agent, with any launcher of its own. Empty if no agent is among the ancestors. */
  agent: Ancestor[];
  /** That agent was itself started by an agent. */
  isNested: boolean;
}

const MOST_ANCESTORS = 64;
const LEADING_WORDS = 6;
const MOST_SPACES = 12;
const PROGRAM_ENDING = /(\.exe|\.js|-(x86_64|aarch64)-.*)$/;

function fromProc(pid: number): Ancestor & { parent: number } {
  return {
    parent: Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]),
    words: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').filter(Boolean),
    get readsTerminal() {
      return /^\/dev\/(pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/0`));
    },
  };
}

/** `ps` does not show where a word ends, so the disk has to tell which spaces lie inside a path. */
function withWholePaths(pieces: readonly string[]): string[] {
  const words: string[] = [];
  for (let at = 0; at < pieces.length; ) {
    const joined = (length: number): string => pieces.slice(at, at + length).join(' ');
    const mayBePath = words.length < LEADING_WORDS && pieces[at]?.startsWith('/');
    const lengths = mayBePath ? Array.from({ length: MOST_SPACES }, (_, more) => more + 1) : [];
    const length = lengths.find((each) => statsOf(joined(each))?.isDirectory() === false) ?? 1;
    words.push(joined(length));
    at += length;
  }
  return words;
}

function fromPs(pid: number): Ancestor & { parent: number } {
  const { stdout } = spawnSync('ps', ['-ww', '-o', 'ppid=,tty=,args=', '-p', String(pid)], { encoding: 'utf8' });
  const [parent, terminal = '?', ...words] = stdout.trim().split(/\s+/);
  return { parent: Number(parent), words: withWholePaths(words), readsTerminal: !terminal.startsWith('?') };
}

function isAgent({ words: [program = '', ...args] }: Ancestor): boolean {
  const path = /^(node|bun)/.test(basename(program)) ? (args.find((word) => !word.startsWith('-')) ?? '') : program;
  const name = basename(path).replace(PROGRAM_ENDING, '');
  return HOOKED_AGENTS.some((agent) => agent.program === name || agent.installedAt?.test(path));
}

export function readLineage(): Lineage {
  const ancestors: Ancestor[] = [];
  try {
    for (let pid = process.ppid; pid > 0 && ancestors.length < MOST_ANCESTORS; ) {
      const ancestor = process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
      ancestors.push(ancestor);
      pid = ancestor.parent;
    }
  } catch {
    // The rest has ended, or belongs to another user.
  }
  const first = ancestors.findIndex(isAgent);
  if (first < 0) return { between: ancestors, agent: [], isNested: false };
  const above = ancestors.slice(first);
  const length = [...above.map(isAgent), false].indexOf(false);
  return {
    between: ancestors.slice(0, first),
    agent: above.slice(0, length),
    isNested: above.slice(length).some(isAgent),
  };
}
