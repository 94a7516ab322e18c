import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOOK_FACTS } from '../../agents/list.ts';
import type { HookEvent } from '../../agents/payload.ts';
import type { State } from '../../core/target.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { stemOf } from '../../services/conversations/conversation.ts';
import { hasEndedAfter, takesMailbox } from './holder.ts';

type Speaker = Pick<HookEvent, 'agent' | 'session'>;

/** Who took a mailbox last. It is only ever written with a new `id`, so no race can bring an old one back. */
interface Holder extends Speaker {
  id: string;
  since: string;
}

/** The repository that a conversation began in: its common git folder, and Readback's state for it. */
export interface RepositoryFolders {
  gitFolder: string;
  stateFolder: string;
}

/** A conversation's own record, which no other writes. The file's time is when it was last seen. */
interface Presence {
  seat: string;
  venue?: RepositoryFolders;
  hasEnded: boolean;
  transcript?: string;
}

export interface Mailbox extends Holder {
  name: string;
  seen: string;
  /** Null while the conversation that took it last has ended. */
  occupant: State;
}

const presenceFile = (home: string, speaker: Speaker): string => `${stemOf(home, speaker)}.seat.json`;

export function presenceOf(home: string, speaker: Speaker, mailbox: string): Presence | undefined {
  const stored = readJsonFile<{ version: 1 } & Partial<Presence>>(presenceFile(home, speaker), { version: 1 });
  return stored.seat === mailbox ? (stored as Presence) : undefined;
}

export function recordPresence(
  home: string,
  event: HookEvent,
  mailbox: string,
  folders: RepositoryFolders | undefined,
): void {
  const [file, known] = [presenceFile(home, event), presenceOf(home, event, mailbox)];
  const hasEnded = hasEndedAfter(event, known?.hasEnded ?? false);
  const now = Date.now() / 1000;
  const transcript = (event.subagent ? undefined : event.transcript) ?? known?.transcript;
  const isSame = known?.hasEnded === hasEnded && known.venue?.stateFolder === folders?.stateFolder;
  if (isSame && known.transcript === transcript) utimesSync(file, now, now);
  else writeJsonFile(file, { version: 1, seat: mailbox, venue: folders, hasEnded, transcript });
}

/** The mailboxes of one repository. They are small files, because every hook call of an agent with a mailbox reads them. */
export class Mailboxes {
  readonly #home: string;
  readonly #stateFolder: string;
  readonly #folder: string;

  constructor({ stateHome, stateFolder }: { stateHome: string; stateFolder: string }) {
    this.#home = stateHome;
    this.#stateFolder = stateFolder;
    this.#folder = join(stateFolder, 'seats');
  }

  /** A mailbox is forgotten along with its last conversation. */
  find(name: string): Mailbox | undefined {
    const holder = this.#holder(name);
    const presence = holder && this.#presence(holder, name);
    if (!presence) return undefined;
    const seen = statSync(presenceFile(this.#home, holder)).mtime.toISOString();
    return { ...holder, name, seen, occupant: presence.hasEnded ? null : holder.id };
  }

  all(): Mailbox[] {
    const files = existsSync(this.#folder) ? readdirSync(this.#folder).sort() : [];
    return files.flatMap((file) => (file.endsWith('.json') && this.find(file.slice(0, -'.json'.length))) || []);
  }

  /** Of the conversation that took it last. */
  transcriptIn(name: string): string | undefined {
    const holder = this.#holder(name);
    return holder && this.#presence(holder, name)?.transcript;
  }

  conversationIn(name: string): State {
    return this.find(name)?.occupant ?? null;
  }

  isHeldBy(name: string, { agent, session }: Speaker): boolean {
    const holder = this.#holder(name);
    return holder?.agent === agent && holder.session === session;
  }

  isTakenBy(name: string, event: HookEvent): boolean {
    const presence = this.#presence(event, name);
    const isHolder = this.isHeldBy(name, event);
    return takesMailbox(event, {
      isHolder,
      isKnown: presence !== undefined,
      hasEnded: presence?.hasEnded ?? false,
      isMailboxEmpty: !isHolder && this.conversationIn(name) === null,
    });
  }

  take(name: string, { agent, session }: Speaker, id: string): void {
    writeJsonFile(this.#file(name, 'json'), { version: 1, id, agent, session, since: new Date().toISOString() });
  }

  /** Whether a command with this environment runs in a conversation that has lost the mailbox. */
  isFormerHolder(name: string, env: NodeJS.ProcessEnv): boolean {
    const callers = HOOK_FACTS.flatMap(({ id, sessionVariable }) =>
      sessionVariable ? { agent: id, session: env[sessionVariable] ?? '' } : [],
    ).filter((caller) => this.#presence(caller, name));
    return callers.length > 0 && !callers.some((caller) => this.isHeldBy(name, caller));
  }

  /** Something may wait for the mailbox's holder. The journal says what. */
  isFlagged(name: string): boolean {
    return existsSync(this.#file(name, 'waiting'));
  }

  /** In milliseconds. */
  flaggedAt(name: string): number | undefined {
    return statSync(this.#file(name, 'waiting'), { throwIfNoEntry: false })?.mtimeMs;
  }

  flag(name: string): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#file(name, 'waiting'), '');
  }

  unflag(name: string): void {
    rmSync(this.#file(name, 'waiting'), { force: true });
  }

  #file(name: string, extension: string): string {
    return join(this.#folder, `${name}.${extension}`);
  }

  #holder(name: string): Holder | undefined {
    const stored = readJsonFile<{ version: 1 } & Partial<Holder>>(this.#file(name, 'json'), { version: 1 });
    return stored.id && stored.session ? (stored as Holder) : undefined;
  }

  #presence(speaker: Speaker, name: string): Presence | undefined {
    const presence = presenceOf(this.#home, speaker, name);
    return presence?.venue?.stateFolder === this.#stateFolder ? presence : undefined;
  }
}
