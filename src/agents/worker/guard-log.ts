import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

type ToolCall = { command?: string; paths?: string[] };

/** Not `fingerprint`, whose import would load node:crypto for every tool call of every agent. */
function nameFor(...parts: unknown[]): string {
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** What the hooks in one worker tell each other, and the run that started it. */
export class GuardLog {
  readonly folder: string;
  #denialsTaken = 0;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Inside a hook. Undefined unless the agent is a run's worker. */
  static ofWorker(): GuardLog | undefined {
    const folder = process.env.READBACK_GUARD_LOG;
    return folder && existsSync(folder) ? new GuardLog(folder) : undefined;
  }

  get hasStarted(): boolean {
    return existsSync(join(this.folder, 'started'));
  }

  clear(): void {
    rmSync(this.folder, { recursive: true, force: true });
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  markStart(): void {
    writeFileSync(join(this.folder, 'started'), '');
  }

  /**
   * An installed hook gets the same call as the run's own, and would ask again for the approval that the other has just
   * used. True for the first of them, and for a call that cannot be told from a later one.
   */
  claim(payload: Record<string, unknown>): boolean {
    if (!payload.tool_use_id && !payload.timestamp) return true;
    try {
      writeFileSync(join(this.folder, nameFor(payload)), '', { flag: 'wx' });
      return true;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code !== 'EEXIST';
    }
  }

  /** An ACP agent that has hooks both asks and calls them about one step. The one that uses an approval tells the other. */
  sharePass(call: ToolCall): void {
    writeFileSync(this.#passFile(call, !process.env.READBACK_RELAY), '');
  }

  takePass(call: ToolCall): boolean {
    try {
      rmSync(this.#passFile(call, !!process.env.READBACK_RELAY));
      return true;
    } catch {
      return false;
    }
  }

  #passFile({ command, paths }: ToolCall, isForRelay: boolean): string {
    return join(this.folder, nameFor('pass', isForRelay, command?.trim() ?? paths ?? null));
  }

  addDenial(text: string): void {
    try {
      appendFileSync(join(this.folder, 'denials'), `${text.replace(/\s+/g, ' ')}\n`);
    } catch {
      // The denial counts, whether or not it is shown.
    }
  }

  /** Those since the last call. */
  takeDenials(): string[] {
    const file = join(this.folder, 'denials');
    const all = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    const fresh = all.slice(this.#denialsTaken);
    this.#denialsTaken = all.length;
    return fresh;
  }
}
