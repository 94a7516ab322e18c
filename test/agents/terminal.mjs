// A person at an agent's own terminal interface, which runs in a tmux server of its own.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 60_000;
/** Keys that come faster than this are taken for a paste. */
const PAUSE_MS = 1000;

const tmux = (...args) =>
  execFileSync('tmux', ['-S', join(process.env.TMPDIR, 'tmux'), '-f', '/dev/null', ...args], { encoding: 'utf8' });
const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-');

/** Each entry waits for `after` on the screen. With `readBack`, the person then types what its group matches there. */
export async function inTerminal(argv, typed) {
  tmux('set', '-g', 'remain-on-exit', 'on', ';', 'new-session', '-d', '-x', '400', '-y', '200', ...argv);
  try {
    for (const { after, readBack } of typed) {
      for (const started = Date.now(); !screen().includes(after); await sleep(200))
        if (Date.now() - started > PATIENCE_MS) return { code: 1, stdout: screen(), stderr: `"${after}" never came` };
      for (const keys of readBack ? [new RegExp(readBack).exec(screen())?.[1] ?? 'no code', 'Enter'] : []) {
        await sleep(PAUSE_MS);
        tmux('send-keys', keys);
      }
    }
    return { code: 0, stdout: screen(), stderr: '' };
  } finally {
    tmux('kill-server');
  }
}
