import type { HookedAgent } from '../agents/agent.ts';
import { REFUSAL_PREFIX } from '../agents/hook-events.ts';
import { readLineage } from '../agents/lineage.ts';
import { agentIn, HOOKED_AGENTS } from '../agents/list.ts';
import type { HookEvent, HookReply } from '../agents/payload.ts';
import { terminalsIn } from '../agents/terminals.ts';
import { messageOf } from '../core/errors.ts';
import { listOf } from '../core/words.ts';
import { isFromPerson } from '../features/approve/index.ts';
import { mailboxName } from '../features/mail/index.ts';
import { plain } from '../presentation/text/terminal.ts';
import { isMarkedAsSent } from '../services/conversations/scheduled-prompts.ts';
import type { Variables } from '../services/conversations/variables.ts';
import { BOUND_NAMES, ConversationVariables } from '../services/conversations/variables.ts';

const ASSIGNMENT = /^\s*(READBACK_(?:SEAT|GATE|CHAT))=("[^"\n]*"|'[^'\n]*'|[^\s,.;]*)[,.;]?/;

/** Those at the start of a message, as they would stand before a command. */
function assignmentsIn(text: string): Variables {
  const [all, name, value = ''] = ASSIGNMENT.exec(text) ?? [];
  return all && name ? { [name]: value.replace(/^["']|["']$/g, ''), ...assignmentsIn(text.slice(all.length)) } : {};
}

const valuesIn = (env: Record<string, string | undefined>): Variables =>
  Object.fromEntries(BOUND_NAMES.map((name) => [name, env[name] ?? '']));

/** A shared server has the environment of whichever terminal started it. Undefined if the terminals differ. */
function variablesOfTerminal(agent: HookedAgent, { cwd, text }: HookEvent): Variables | undefined {
  const all = terminalsIn(agent, cwd);
  const withPrompt = all.filter(({ words }) => text !== '' && words.includes(text));
  const [first, ...others] = (withPrompt.length > 0 ? withPrompt : all).map(({ env }) => valuesIn(env));
  if (!first) return Object.values(valuesIn(process.env)).some(Boolean) ? undefined : valuesIn({});
  return others.every((other) => JSON.stringify(other) === JSON.stringify(first)) ? first : undefined;
}

function bindTerminal(event: HookEvent, variables: ConversationVariables, isTyped: boolean): string | undefined {
  const agent = agentIn(HOOKED_AGENTS, event.agent);
  const { sharedServerWord } = agent;
  const stored = variables.read();
  // The first prompt tells more than the start does, and after it nothing changes until the next start.
  if (!sharedServerWord || (event.moment === 'prompt' && stored.isSettled)) return undefined;
  const isShared = readLineage().agent[0]?.words.includes(sharedServerWord);
  const found = isShared ? variablesOfTerminal(agent, event) : {};
  // In doubt a conversation gets no mailbox and no lenient gate, and approval by chat stays off if it was.
  variables.write({
    ofTerminal: found ?? { READBACK_SEAT: '', READBACK_GATE: '' },
    isSettled: event.moment === 'prompt',
  });
  if (found || isTyped || event.moment !== 'prompt') return undefined;
  return `Readback: ${agent.title} serves all its terminals from one process, so the READBACK_ variables of this one are not known. To set one for this conversation, start a message with it, as in READBACK_SEAT=lead.`;
}

/** At a start or a prompt: settles which variables hold for the conversation, and says what a message has set. */
export async function bindVariables(event: HookEvent, home: string): Promise<HookReply> {
  const variables = new ConversationVariables(home, event);
  const given = event.moment === 'prompt' ? assignmentsIn(event.text) : {};
  const isTyped = Object.keys(given).length > 0 && !isMarkedAsSent(event) && (await isFromPerson(event, home));
  const doubt = bindTerminal(event, variables, isTyped);
  if (!isTyped) return { forPerson: doubt };
  // What is off stays off: whoever started the agent may not trust the people who can write to it.
  if (given.READBACK_CHAT !== 'off') delete given.READBACK_CHAT;
  try {
    given.READBACK_SEAT &&= mailboxName(given.READBACK_SEAT);
  } catch (error) {
    return { forPerson: `Readback: ${messageOf(error)}` };
  }
  const set = Object.entries(given).map(([name, value]) => `${name}=${value}`);
  if (set.length === 0) return {};
  variables.write({ typed: { ...variables.read().typed, ...given } });
  const seat = given.READBACK_SEAT;
  const knowsCaller = agentIn(HOOKED_AGENTS, event.agent).sessionVariable !== undefined;
  const how = knowsCaller ? '' : ` Put READBACK_SEAT=${seat} before each \`readback mail\` command.`;
  return {
    forPerson: `Readback: this conversation now has ${plain(listOf(set))}.`,
    forAgent: seat ? `${REFUSAL_PREFIX} Your mailbox is ${seat}.${how}` : undefined,
  };
}
