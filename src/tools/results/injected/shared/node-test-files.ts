import { readFileSync } from 'node:fs';
import { startRecording } from './record.ts';

/** Tells a file written for node:test from a plain script of assertions, or a helper. */
export function declaresTests(file: string): boolean {
  try {
    const text = readFileSync(file, 'utf8');
    return /['"]node:test['"]/.test(text) && /(?<![.\w])(test|it|describe|suite)(\.\w+)?\s*\(/.test(text);
  } catch {
    return false;
  }
}

/** The stack frame that called `process.exit`, when asked from an `exit` listener. */
function exitCaller(): string | undefined {
  const frames = String(new Error().stack).split('\n');
  const exitAt = frames.findIndex((frame) => /\bprocess\.exit\b.*\(node:/.test(frame));
  return exitAt < 0 ? undefined : frames[exitAt + 1];
}

/** node:test takes a process that exits with 0 for a pass, whatever it left undone. */
export function watchForEarlyExit(hooks: string, entry: string, underRunner: boolean): void {
  process.on('exit', (code) => {
    const caller = code === 0 ? exitCaller() : undefined;
    // Node itself calls it for --test-force-exit.
    if (!caller || /[( ]node:/.test(caller)) return;
    const isOwnExit = caller.includes(entry) || caller.includes(encodeURI(entry));
    if (!declaresTests(entry) && (isOwnExit || !underRunner)) return;
    const recorder = startRecording(hooks, 'node-test.exit');
    recorder.hollow();
    recorder.end();
  });
}
