import { HOOK_FACTS } from '../../agents/list.ts';
import type { HookEvent } from '../../agents/payload.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { stemOf } from './conversation.ts';

/** What a person may set for one conversation. */
export const BOUND_NAMES = ['READBACK_SEAT', 'READBACK_GATE', 'READBACK_CHAT'] as const;

export type Variables = Partial<Record<(typeof BOUND_NAMES)[number], string>>;

interface Stored {
  version: 1;
  /** From the person's messages. */
  typed?: Variables;
  /** From their terminal, where the agent's hooks run with another terminal's environment. */
  ofTerminal?: Variables;
  /** `ofTerminal` was worked out with a prompt to go by. */
  isSettled?: boolean;
}

/** These hold for one conversation, whatever the environment of the process that serves it says. */
export class ConversationVariables {
  readonly #file: string;

  constructor(home: string, speaker: Pick<HookEvent, 'agent' | 'session'>) {
    this.#file = `${stemOf(home, speaker)}.variables.json`;
  }

  read(): Stored {
    return readJsonFile<Stored>(this.#file, { version: 1 });
  }

  get values(): Variables {
    const { typed, ofTerminal } = this.read();
    return { ...ofTerminal, ...typed };
  }

  write(change: Omit<Stored, 'version'>): void {
    writeJsonFile(this.#file, { ...this.read(), ...change });
  }
}

/** For a command that an agent runs: the value of its own conversation, where the agent says which that is. */
export function variableOfCaller(home: string, name: keyof Variables): string | undefined {
  const bound = HOOK_FACTS.flatMap(({ id, sessionVariable }) => {
    const session = sessionVariable && process.env[sessionVariable];
    return session ? (new ConversationVariables(home, { agent: id, session }).values[name] ?? []) : [];
  });
  return bound.at(-1) ?? process.env[name];
}
