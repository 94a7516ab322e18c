import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath, removeTree } from '../paths.ts';
import { temporaryFolder } from '../temporary.ts';

/** Real paths. macOS cannot show a folder at another path, so it only allows and denies. */
export interface Permissions {
  writable: readonly string[];
  /** Unreadable, but for what is writable or `readable` inside. */
  hidden: readonly string[];
  readable: readonly string[];
  network: boolean;
}

/** The last rule that matches decides. Paths go in as parameters, so none is read as a rule. */
function profileOf({ writable, hidden, readable, network }: Permissions): string[] {
  const paths: string[] = [];
  const rules = (rule: string, list: readonly string[], wrap = (filter: string): string => filter): string[] =>
    list.map((path) => `(${rule} ${wrap(`(subpath (param "P${paths.push(path)}"))`)})`);
  const profile = [
    '(version 1) (allow default) (deny file-write*)',
    '(allow file-write* (regex #"^/dev/(null|zero|fd/|std|tty|pty|ptmx|dtracehelper)"))',
    // Names and times stay in sight, since resolving any path below asks for them.
    ...rules('deny file-read-data', hidden),
    ...rules('allow file-read-data', [...readable, ...writable]),
    ...rules('allow file-write*', writable),
    ...(network
      ? []
      : [
          '(deny network-outbound) (allow network-outbound (remote ip "localhost:*"))',
          ...rules('allow network-outbound', writable, (filter) => `(remote unix-socket ${filter})`),
        ]),
  ];
  return [...paths.flatMap((path, index) => ['-D', `P${index + 1}=${path}`]), '-p', profile.join('\n')];
}

/** A `sandbox-exec`, the sandbox of macOS, that has been seen to work here. */
export class Seatbelt {
  readonly #program: string;

  private constructor(program: string) {
    this.#program = program;
  }

  /** Or why there is none. */
  static find(): Seatbelt | string {
    const program = findOnPath('sandbox-exec', process.env.PATH);
    if (!program) return 'sandbox-exec is not on the PATH';
    const seatbelt = new Seatbelt(program);
    const trial = realpathSync(temporaryFolder('trial'));
    try {
      const inside = join(trial, 'inside');
      mkdirSync(inside);
      const write = ['/bin/sh', '-c', '(: >"$1/stray") 2>/dev/null; : >"$1/inside/made"', 'sh', trial];
      const [, ...args] = seatbelt.enclose(
        { writable: [inside], hidden: [trial], readable: [], network: false },
        write,
      );
      const { stderr, error } = spawnSync(program, args, { encoding: 'utf8' });
      if (!existsSync(join(inside, 'made')))
        return `sandbox-exec runs no command here (${error?.message ?? stderr.trim()})`;
      return existsSync(join(trial, 'stray')) ? 'sandbox-exec did not stop a write outside the copy' : seatbelt;
    } finally {
      removeTree(trial);
    }
  }

  enclose(permissions: Permissions, argv: string[]): string[] {
    return [this.#program, ...profileOf(permissions), ...argv];
  }
}
