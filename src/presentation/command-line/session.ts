import { constants } from 'node:os';
import { shorten } from '../../core/words.ts';
import { plain } from '../text/terminal.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const CLEAR_LINE = '\r\x1b[2K';

export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: (typeof SIGNALS)[number]) {
    super(`interrupted by ${signal}`);
    this.exitCode = 128 + constants.signals[signal];
  }
}

export interface Session {
  signal: AbortSignal;
  onProgress(message: string): void;
  /** Call it before printing a result. */
  clearProgress(): void;
}

/** One line on a terminal, redrawn in place. Elsewhere progress is not shown. */
function progressLine(stream: NodeJS.WriteStream): Omit<Session, 'signal'> {
  let timer: NodeJS.Timeout | undefined;
  const clearProgress = (): void => {
    if (timer) stream.write(CLEAR_LINE);
    clearInterval(timer);
    timer = undefined;
  };
  const onProgress = (message: string): void => {
    if (!stream.isTTY || process.env.TERM === 'dumb') return;
    clearProgress();
    const started = Date.now();
    const draw = (): void => {
      const elapsed = Date.now() - started;
      const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
      stream.write(
        `${CLEAR_LINE}${frame} ${shorten(plain(message), Math.max(20, (stream.columns || 80) - 12))} (${Math.floor(elapsed / 1000)} s)`,
      );
    };
    draw();
    timer = setInterval(draw, FRAME_MS).unref();
  };
  return { onProgress, clearProgress };
}

/** Runs long work with progress, and lets it clean up after Ctrl-C. */
export async function inSession<T>(work: (session: Session) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const progress = progressLine(process.stderr);
  for (const name of SIGNALS) process.on(name, () => controller.abort(new Interrupted(name)));
  try {
    return await work({ ...progress, signal: controller.signal });
  } catch (error) {
    // Ctrl-C reaches git too, and its failure is not the news.
    await new Promise(setImmediate);
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    progress.clearProgress();
  }
}
