import { REFUSAL_PREFIX } from '../../hook-events.ts';
import type { Emit, RecordPosition } from '../../transcripts/format.ts';
import { asObject, type Json, textParts } from '../../transcripts/json.ts';

interface Said {
  text: string;
  place: RecordPosition;
}

interface Copy extends Said {
  isItem: boolean;
}

const INJECTED =
  /^(?:<([a-z_ ]+)[ >][\s\S]*<\/\1>$|# AGENTS\.md instructions|Warning: |Another language model started)/;
const INJECTED_IN_EVENTS = /^<(?:environment_context|user_instructions|hook_prompt|subagent_notification|heartbeat)\b/;
const AFTER_EDITOR_CONTEXT =
  /^# (?:Context from my IDE setup|Files mentioned by the user)[\s\S]*?^## My request for Codex:/m;

/** The item may end in citations that the screen leaves out. */
function areTwins(one: Copy, other: Copy): boolean {
  const [item, event] = one.isItem ? [one, other] : [other, one];
  return one.isItem !== other.isItem && item.text.trim().startsWith(event.text.trim());
}

/**
 * Codex writes what is said twice, as an item for the model and as an event for the screen. The event tells a real
 * prompt from injected context; the item is where a message counts as standing. Either may be missing.
 */
export class Conversation {
  private readonly emit: Emit;
  private hasPromptEvents = false;
  private promptItems: Said[] = [];
  private messages: Copy[] = [];
  /** The last message, while its twin may still come. */
  private unpaired: Copy | undefined;

  constructor(emit: Emit) {
    this.emit = emit;
  }

  promptEvent(text: string, place: RecordPosition): void {
    if (INJECTED_IN_EVENTS.test(text)) return;
    this.hasPromptEvents = true;
    this.promptItems = [];
    this.flush();
    this.turn({ text, place });
  }

  promptItem(item: Json, place: RecordPosition): void {
    const kinds = asObject(item.internal_chat_message_metadata_passthrough).content_item_kinds;
    if (this.hasPromptEvents || (Array.isArray(kinds) && !kinds.includes('user.text'))) return;
    const typed = textParts(item.content).filter((part) => !INJECTED.test(part.trim()));
    if (this.messages.length > 0) this.flush();
    this.promptItems.push({ text: typed.join('\n'), place });
  }

  /** Takes either copy of a message. */
  message(text: string, isItem: boolean, place: RecordPosition): void {
    if (text.trim() === '') return;
    const copy = { text, place, isItem };
    if (this.unpaired && areTwins(this.unpaired, copy)) {
      this.unpaired = undefined;
      return;
    }
    const twin = this.messages.find((waiting) => areTwins(waiting, copy));
    if (!twin) {
      this.messages.push(copy);
      return;
    }
    if (isItem) twin.place = place;
    const later = this.messages.splice(this.messages.indexOf(twin) + 1);
    this.flush();
    this.messages = later;
    this.unpaired = undefined;
  }

  /** The summary that a compaction starts from is a message that was never shown. */
  compacted(): void {
    if (this.messages.at(-1)?.isItem) this.messages.pop();
  }

  /** Emits what is still waiting for its twin. */
  flush(): void {
    for (const said of this.promptItems.splice(0)) this.turn(said);
    for (const copy of this.messages.splice(0)) {
      this.emit({ kind: 'message', ...copy.place, text: copy.text });
      this.unpaired = copy;
    }
  }

  private turn({ text, place }: Said): void {
    this.unpaired = undefined;
    const typed = text.replace(AFTER_EDITOR_CONTEXT, '').trim();
    if (typed !== '' && !typed.startsWith(REFUSAL_PREFIX)) this.emit({ kind: 'turn', ...place, text: typed });
  }
}
