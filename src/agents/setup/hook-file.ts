import { getNodeValue, type Node } from 'jsonc-parser';
import { type HookMoment, TIMEOUT_SECONDS } from '../hook-events.ts';
import type { AgentSetup, Hooks, InstalledHook } from './agent.ts';
import { isOwnCommand, isWaker, wakerFor } from './hook-command.ts';
import { append, isBare, member, parseObject, refuseJson, remove, replace } from './json-text.ts';

const EMPTY_FILE = '{}\n';

export interface Group {
  matcher?: string;
  hooks: [{ name?: string; type: 'command'; command: string; timeout: number }];
}

export function groupFor(agent: AgentSetup, moment: HookMoment, command: string): Group {
  const timeout = TIMEOUT_SECONDS[moment] * agent.unitsPerSecond;
  return {
    matcher: moment.endsWith('-tool') ? agent.toolMatcher : undefined,
    hooks: [{ name: agent.hookName, type: 'command', command, timeout }],
  };
}

/** Whether an entry fires for the tools, and has the time, that `install` gives it. */
export function isAsInstalled(agent: AgentSetup, { event, matcher, timeout, command }: InstalledHook): boolean {
  const moment = agent.events[event];
  const wanted = moment && groupFor(agent, moment, command);
  return (
    wanted !== undefined && (!matcher || matcher === wanted.matcher) && (timeout ?? Infinity) >= wanted.hooks[0].timeout
  );
}

/** Whether the text starts with a byte order mark, and that keeps the agent from reading it. */
export function hasFatalMark(agent: AgentSetup, text: string | undefined): boolean {
  return !agent.allowsByteOrderMark && text?.[0] === '\ufeff';
}

/** A settings file of an agent. Edits leave every byte outside Readback's own entries in place. */
export class HookFile implements Hooks {
  readonly #agent: AgentSetup;
  readonly #path: string;
  #text = '';
  #root!: Node;

  constructor(agent: AgentSetup, path: string, text: string | undefined) {
    this.#agent = agent;
    this.#path = path;
    this.#become(text?.trim() ? text : EMPTY_FILE);
  }

  get text(): string {
    return this.#text;
  }

  get isEmpty(): boolean {
    return /^\s*\{\s*\}\s*$/.test(this.#text);
  }

  ownHooks(): InstalledHook[] {
    return this.#entries(isOwnCommand);
  }

  #entries(isWanted: (command: string) => boolean): InstalledHook[] {
    const events = this.#events()?.children?.map(({ children }) => String(children?.[0]?.value)) ?? [];
    return [...new Set(events)].flatMap((event) =>
      (this.#groups(event)?.children ?? []).flatMap((group, groupIndex) =>
        (member(group, 'hooks')?.children ?? []).flatMap((hook, index) => {
          const [command, timeout] = ['command', 'timeout'].map((key) => member(hook, key)?.value);
          if (typeof command !== 'string' || !isWanted(command)) return [];
          const matcher = member(group, 'matcher')?.value;
          return { file: this.#path, event, groupIndex, index, matcher, command, timeout };
        }),
      ),
    );
  }

  /** New entries go last and old ones are fixed in place, so that nobody else's hook moves. */
  install(command: string): void {
    if (hasFatalMark(this.#agent, this.#text)) this.#become(this.#text.slice(1));
    const { events, waker } = this.#agent;
    this.#removeWhere((hook, all) => !(hook.event in events) || all.find(({ event }) => event === hook.event) !== hook);
    for (const [event, moment] of Object.entries(events)) this.#put(event, groupFor(this.#agent, moment, command));
    if (!waker) return;
    const entry = { type: 'command', command: wakerFor(command), timeout: 0, ...waker.keys } as const;
    this.#put(waker.event, { hooks: [entry] }, isWaker);
  }

  uninstall(): void {
    this.#removeWhere(() => true, isWaker);
    this.#removeWhere(() => true);
  }

  #become(text: string): void {
    this.#root = parseObject(this.#path, text, this.#agent.allowsComments);
    this.#text = text;
  }

  #events(): Node | undefined {
    const events = member(this.#root, 'hooks');
    if (events && events.type !== 'object')
      refuseJson(this.#path, this.#text, events.offset, '"hooks" must be an object');
    return events;
  }

  #groups(event: string): Node | undefined {
    return member(this.#events(), event);
  }

  #nodesOf({ event, groupIndex, index }: InstalledHook): { group: Node; list: Node; entry: Node } {
    const group = this.#groups(event)?.children?.[groupIndex] as Node;
    const list = member(group, 'hooks') as Node;
    return { group, list, entry: list.children?.[index] as Node };
  }

  #put(event: string, wanted: Group, isOwn = isOwnCommand): void {
    const old = this.#entries(isOwn).find((hook) => hook.event === event);
    if (old && this.#fix(old, wanted)) return;
    const [events, groups] = [this.#events(), this.#groups(event)];
    if (groups && groups.type !== 'array')
      refuseJson(this.#path, this.#text, groups.offset, `"hooks.${event}" must be a list`);
    if (groups) this.#become(append(this.#text, groups, wanted));
    else if (events) this.#become(append(this.#text, events, [wanted], event));
    else this.#become(append(this.#text, this.#root, { [event]: [wanted] }, 'hooks'));
  }

  /** False if the entry had to go, because it shares another matcher with someone else's hook. */
  #fix(old: InstalledHook, wanted: Group): boolean {
    const { group, list, entry } = this.#nodesOf(old);
    if (old.matcher === wanted.matcher) {
      const found = getNodeValue(entry);
      const isSame = Object.entries(wanted.hooks[0]).every(([key, value]) => found[key] === value);
      if (!isSame) this.#become(replace(this.#text, entry, wanted.hooks[0]));
      return true;
    }
    const isAlone = list.children?.length === 1;
    this.#become(isAlone ? replace(this.#text, group, wanted) : remove(this.#text, entry));
    return isAlone;
  }

  #removeWhere(isUnwanted: (hook: InstalledHook, all: InstalledHook[]) => boolean, isOwn = isOwnCommand): void {
    const all = this.#entries(isOwn);
    // From the end, so that the positions of the rest hold.
    for (const hook of all.filter((each) => isUnwanted(each, all)).reverse()) {
      const { group, list, entry } = this.#nodesOf(hook);
      const holdsPlace = group !== group.parent?.children?.at(-1) && this.#agent.goesByPosition?.(this.#path);
      this.#become(remove(this.#text, list.children?.length === 1 && !holdsPlace ? group : entry));
      this.#removeIfBare(this.#groups(hook.event));
      this.#removeIfBare(this.#events());
    }
  }

  #removeIfBare(container: Node | undefined): void {
    if (container && isBare(this.#text, container)) this.#become(remove(this.#text, container));
  }
}
