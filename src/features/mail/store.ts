import { accessSync, constants } from 'node:fs';
import { ReadbackError } from '../../core/errors.ts';
import type { State, Subject } from '../../core/target.ts';
import { variableOfCaller } from '../../services/conversations/variables.ts';
import { type Project, type ProjectOptions, withProject } from '../../services/project.ts';
import { mailboxName } from './holder.ts';
import { Mailboxes } from './mailboxes.ts';
import {
  applyEvent,
  type Letter,
  type MailEvent,
  type Message,
  type StateNow,
  type Validity,
  validityOf,
} from './message.ts';
import { stateOf } from './subjects.ts';

/** A message, and how it stood when it was measured a moment ago. */
export interface Measured {
  message: Message;
  validity: Validity;
}

/** Who runs a command. `seat` is absent for a person, and `occupant` is null unless the caller holds the mailbox. */
export interface Caller {
  seat?: string;
  occupant: State;
  hasLostSeat: boolean;
}

const keyOf = ({ kind, name }: Subject): string => `${kind}:${name}`;

/** A repository's mail. The journal holds its events, and a message is what they add up to. */
export class MailStore {
  readonly project: Project;
  readonly seats: Mailboxes;

  readonly #as: string | undefined;

  /** `as` names the caller's mailbox, where its environment cannot. */
  constructor(project: Project, as?: string) {
    this.#as = as;
    this.project = project;
    this.seats = new Mailboxes(project);
  }

  /** Oldest first. */
  all(id?: string): Message[] {
    const messages = new Map<string, Message>();
    const entries = this.project.journal().find({ kind: 'mail', key: id, limit: Number.MAX_SAFE_INTEGER });
    for (const { key, body, time } of entries.reverse()) applyEvent(messages, key, body, time);
    return [...messages.values()];
  }

  get(id: string): Message {
    const [message] = this.all(id.toLowerCase());
    if (!message) throw new ReadbackError(`There is no message ${id}. \`readback mail status\` lists the open ones.`);
    return message;
  }

  caller(): Caller {
    const given = this.#as ?? variableOfCaller(this.project.stateHome, 'READBACK_SEAT');
    const mailbox = given ? mailboxName(given) : undefined;
    const hasLostSeat = mailbox !== undefined && this.seats.isFormerHolder(mailbox, process.env);
    return {
      seat: mailbox,
      hasLostSeat,
      occupant: mailbox && !hasLostSeat ? this.seats.conversationIn(mailbox) : null,
    };
  }

  post(letter: Letter): Message {
    const journal = this.project.journal();
    return journal.transaction(() => {
      const id = `m${this.all().length + 1}`;
      this.seats.flag(letter.to);
      journal.append('mail', id, { is: 'sent', ...letter });
      return this.get(id);
    });
  }

  /** Each kind of event is recorded once. Call it from `settle`. */
  record(message: Message, event: MailEvent): void {
    if (message.at[event.is]) return;
    const { time } = this.project.journal().append('mail', message.id, event);
    applyEvent(new Map([[message.id, message]]), message.id, event, time);
  }

  /** Measures the messages' subjects and records which are void. No other process writes between that and `then`. */
  async settle<T>(messages: Message[], then: (measured: Measured[]) => T): Promise<T> {
    const states = new Map<string, State>();
    for (const subject of messages.flatMap(({ about, whyVoid }) => (whyVoid ? [] : about)))
      if (!states.has(keyOf(subject))) states.set(keyOf(subject), await stateOf(this.project, subject));
    // Mailboxes are quick to read, so they are read last.
    const stateNow: StateNow = (subject) =>
      subject.kind === 'seat' ? this.seats.conversationIn(subject.name) : states.get(keyOf(subject));
    return this.project.journal().transaction(() => then(messages.map(({ id }) => this.#judge(id, stateNow))));
  }

  #judge(id: string, stateNow: StateNow): Measured {
    const message = this.get(id);
    const validity = validityOf(message, stateNow);
    if (validity.is === 'void' && !message.at.void) {
      if (message.from) this.seats.flag(message.from);
      this.record(message, { is: 'void', reason: validity.reason });
    }
    return { message, validity };
  }
}

export function withMailStore<T>(
  options: ProjectOptions & { as?: string },
  work: (store: MailStore) => Promise<T>,
): Promise<T> {
  return withProject(options, (project) => {
    try {
      accessSync(project.stateFolder, constants.W_OK);
    } catch {
      throw new ReadbackError(
        `Mail is kept in ${project.stateFolder}, which cannot be written from here. If this is an agent's sandbox, ` +
          `ask the person to allow that folder. For Codex, the flag is \`--add-dir ${project.stateFolder}\`.`,
      );
    }
    return work(new MailStore(project, options.as));
  });
}
