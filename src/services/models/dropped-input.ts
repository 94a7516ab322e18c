import type { Call, Reply, Trouble } from '../../agents/model/transport.ts';

/** No tokenizer packs this many bytes of code or prose into a token. */
const MOST_BYTES_PER_TOKEN = 10;
/** Code and prose rarely come to more. */
const USUAL_BYTES_PER_TOKEN = 5;
const SMALLEST_CONTEXT = 2000;
/** Tokenizers split text into words and numbers before they look anything up, so each costs a token or more. */
const PIECES = /\p{L}+|\p{N}+/gu;
/** A server keeps a few tokens beside the whole or the half of its context. */
const KEPT_BESIDE = 8;

const looksLikeAContext = (tokens: number): boolean =>
  tokens > 500 && Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= KEPT_BESIDE;

/** A local server such as Ollama drops what its context cannot hold, and only its count of tokens shows it. */
export function droppedInput({ instructions, input }: Call, { inputTokens = 0 }: Reply): Trouble | undefined {
  const text = instructions + input;
  const bytes = Buffer.byteLength(text);
  const fewest = Math.max(bytes / MOST_BYTES_PER_TOKEN, (text.match(PIECES)?.length ?? 0) * 0.7);
  const isCut =
    (inputTokens >= SMALLEST_CONTEXT && inputTokens < fewest) ||
    (looksLikeAContext(inputTokens) && inputTokens < bytes / USUAL_BYTES_PER_TOKEN);
  if (!isCut) return undefined;
  return {
    reason: `read only ${inputTokens} tokens of a request of ${bytes} bytes`,
    next: "Raise the server's context length (OLLAMA_CONTEXT_LENGTH for Ollama), or set `context` for the seat to what the server has.",
  };
}
