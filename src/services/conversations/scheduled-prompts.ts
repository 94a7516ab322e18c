import { isTyped } from '../../agents/hook-events.ts';
import type { HookEvent } from '../../agents/payload.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { stemOf } from './conversation.ts';

const printOf = (prompt: string): string => fingerprint(prompt.trim());

/** The prompts that an agent has arranged to be sent to itself. They reach the hook just as typed ones do. */
export class ScheduledPrompts {
  readonly #file: string;

  constructor(home: string, speaker: Pick<HookEvent, 'agent' | 'session'>) {
    this.#file = `${stemOf(home, speaker)}.scheduled.json`;
  }

  add(prompts: readonly string[]): void {
    writeJsonFile(this.#file, { version: 1, prints: [...this.#prints(), ...prompts.map(printOf)] });
  }

  replace(prompts: readonly string[]): void {
    if (prompts.length + this.#prints().length > 0)
      writeJsonFile(this.#file, { version: 1, prints: prompts.map(printOf) });
  }

  /** As far as the hooks alone can tell. */
  mayBeTyped(event: HookEvent): boolean {
    return !isMarkedAsSent(event) && !this.#prints().includes(printOf(event.text));
  }

  #prints(): string[] {
    return readJsonFile(this.#file, { version: 1, prints: [] as string[] }).prints;
  }
}

/** The agent itself says that no person typed it. */
export function isMarkedAsSent({ text, source = 'user', subagent }: HookEvent): boolean {
  return !isTyped(text) || subagent !== undefined || !/^(user|sdk)$/.test(source);
}
