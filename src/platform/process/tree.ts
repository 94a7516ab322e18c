import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';

/** What finds a program's processes again, even after those that started them have gone. */
export interface ProcessTree {
  pid: number;
  /** When that process started, which tells it from a later one with the same number. */
  started: number;
  /** The name of a variable in its environment, which its processes inherit. */
  mark: string;
}

interface Entry {
  pid: number;
  parent: number;
  group: number;
  started: number;
  carries(mark: string): boolean;
}

/** A process may start another between the listing and its own end. */
const MOST_ROUNDS = 50;

export function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already ended.
  }
}

function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

function fromProc(pid: number): Entry[] {
  const stat = readProc(pid, 'stat');
  const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || state === 'Z') return [];
  const carries = (mark: string): boolean => readProc(pid, 'environ').includes(`${mark}=`);
  return [{ pid, parent: Number(parent), group: Number(group), started: Number(rest[16]), carries }];
}

function fromPs(selection: string[]): Entry[] {
  const { stdout } = spawnSync('ps', [...selection, '-Eww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command='], {
    encoding: 'latin1',
    env: { ...process.env, LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const rows = (stdout ?? '').matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24})(.*)$/gm);
  return Array.from(rows, ([, pid, parent, group, time, command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    started: Date.parse(`${time} UTC`),
    carries: (mark) => command.includes(`${mark}=`),
  }));
}

/** The living processes, or the one with this number. */
function listProcesses(pid?: number): Entry[] {
  if (process.platform !== 'linux') return fromPs(pid ? ['-p', String(pid)] : ['-A']);
  return (pid ? [pid] : readdirSync('/proc').map(Number).filter(Boolean)).flatMap(fromProc);
}

export function startOf(pid: number): number {
  // One that has already ended began after this one did.
  return (listProcesses(pid)[0] ?? listProcesses(process.pid)[0])?.started ?? 0;
}

export function isAlive(pid: number, started: number): boolean {
  return pid > 0 && listProcesses(pid)[0]?.started === started;
}

/** These processes, their descendants, and whatever shares a process group with one of them. */
function withKin(table: Entry[], first: Entry[]): number[] {
  const family = new Set(first);
  for (const { pid, group } of family)
    for (const entry of table) if (entry.parent === pid || entry.group === group) family.add(entry);
  return [...family].map(({ pid }) => pid);
}

/** For a child that leads a group and has not been waited for. Its children may have started groups of their own. */
export function endDescendants(pid: number): void {
  const table = listProcesses();
  const leader = table.filter((entry) => entry.pid === pid);
  [...withKin(table, leader), -pid].forEach(kill);
}

/** Of this process and all that it has started, which later ones inherit. It must lead its own group. */
export function lowerPriority(): void {
  const table = listProcesses();
  const own = table.filter(({ pid }) => pid === process.pid);
  for (const pid of withKin(table, own))
    try {
      setPriority(pid, constants.priority.PRIORITY_LOW);
    } catch {
      // It has already ended.
    }
}

/** Also ends those that were orphaned. No process that is older than the tree is looked at. */
export function endTree({ pid, started, mark }: ProcessTree): void {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const table = listProcesses().filter((entry) => entry.started >= started && entry.pid !== process.pid);
    const known = table.filter((entry) => (entry.pid === pid && entry.started === started) || entry.carries(mark));
    if (known.length === 0) return;
    withKin(table, known).forEach(kill);
  }
}
