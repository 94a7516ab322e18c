import { ReadbackError } from '../../core/errors.ts';
import type { AgentSetup, Hooks, InstalledHook, OwnFileFormat } from './agent.ts';

/** A file that is Readback's from its first byte to its last, such as a plugin. */
export class OwnFile implements Hooks {
  readonly #agent: AgentSetup;
  readonly #format: OwnFileFormat;
  readonly #path: string;
  text: string;

  constructor(agent: AgentSetup, format: OwnFileFormat, path: string, text: string | undefined) {
    this.#agent = agent;
    this.#format = format;
    this.#path = path;
    this.text = text ?? '';
  }

  get isEmpty(): boolean {
    return this.text.trim() === '';
  }

  /** In a file that has been edited, no hook has the time that it needs, so none counts as installed. */
  ownHooks(): InstalledHook[] {
    const command = this.#format.commandIn(this.text);
    if (command === undefined) return [];
    const isWhole = this.text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n') === this.#format.textFor(command);
    const shared = { file: this.#path, groupIndex: 0, index: 0, command, timeout: isWhole ? undefined : 0 };
    return Object.keys(this.#agent.events).map((event) => ({ ...shared, event }));
  }

  install(command: string): void {
    if (!this.isEmpty && this.ownHooks().length === 0)
      throw new ReadbackError(`${this.#path} is not Readback's, and is in its way. Rename it, and run this again.`);
    this.text = this.#format.textFor(command);
  }

  uninstall(): void {
    if (this.ownHooks().length > 0) this.text = '';
  }
}
