import type { APICallError, JSONSchema7, LanguageModel } from 'ai';
import {
  type Call,
  CUT_OFF,
  REFUSED,
  type Reply,
  type Transport,
  type Trouble,
  timedOut,
} from '../../agents/model/transport.ts';
import { messageOf } from '../../core/errors.ts';
import type { ApiSeat } from '../../core/seat.ts';
import { loadLibrary } from '../../platform/package-files.ts';
import type * as Sdk from './ai-sdk.bundle.ts';

interface Provider {
  /** The first that is set counts. */
  keyEnvs: string[];
  baseUrl: string;
  contextTokens: number;
  /** Never a string, which the SDK would send to Vercel's gateway. */
  model(sdk: typeof Sdk, options: { baseURL: string; apiKey?: string }, name: string): Exclude<LanguageModel, string>;
}

const PROVIDERS: Record<ApiSeat['provider'], Provider> = {
  anthropic: {
    keyEnvs: ['ANTHROPIC_API_KEY'],
    baseUrl: 'https://api.anthropic.com/v1',
    contextTokens: 200_000,
    model: (sdk, options, name) => sdk.createAnthropic(options)(name),
  },
  openai: {
    keyEnvs: ['OPENAI_API_KEY'],
    baseUrl: 'https://api.openai.com/v1',
    contextTokens: 128_000,
    model: (sdk, options, name) => sdk.createOpenAI(options)(name),
  },
  google: {
    keyEnvs: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    contextTokens: 200_000,
    model: (sdk, options, name) => sdk.createGoogleGenerativeAI(options)(name),
  },
  'openai-compatible': {
    keyEnvs: [],
    baseUrl: '',
    contextTokens: 32_000,
    model: (sdk, options, name) =>
      sdk.createOpenAICompatible({ ...options, name: 'server', includeUsage: true, supportsStructuredOutputs: true })(
        name,
      ),
  },
};

const PROVIDER_OPTIONS = {
  // Otherwise a model that the SDK does not know is offered a tool to answer with.
  anthropic: { structuredOutputMode: 'outputFormat' },
  openai: { store: false },
};
const SCHEMA_WORDS = /schema|response_?format|output_(format|config)|text\.format|structured output|output format/i;
/** No tokenizer packs this many bytes of code or prose into a token. */
const MOST_BYTES_PER_TOKEN = 10;
const SMALLEST_CONTEXT = 2000;

function waitAskedFor({ responseHeaders: headers = {}, responseBody = '' }: APICallError): number {
  const after = headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1] ?? '';
  const seconds = Number(headers['retry-after-ms']) / 1000 || Number(after) || (Date.parse(after) - Date.now()) / 1000;
  return Math.max(seconds || 0, 0);
}

function troubleOf(error: APICallError, keyEnv: string | undefined): Trouble {
  const { statusCode: status = 0, message: output } = error;
  const http = `(HTTP ${status})`;
  if (status < 300)
    return {
      reason: 'could not be reached',
      next: 'Check `baseUrl`, and that the server runs.',
      output,
      retrySeconds: 0,
    };
  if (status === 401 || status === 403) {
    const next = keyEnv ? `Check the key in ${keyEnv}.` : 'Name the variable that holds its key in `keyEnv`.';
    return { reason: `was denied access ${http}`, next, output };
  }
  if (status === 402 || error.responseBody?.includes('insufficient_quota'))
    return { reason: `has no credit left ${http}`, next: 'Add credit, or use another seat.', output };
  if (!error.isRetryable)
    return { reason: `had its request rejected ${http}`, next: 'Check its `model`, `baseUrl` and `context`.', output };
  const reason = status === 429 ? `is over its rate limit ${http}` : `is unavailable ${http}`;
  return { reason, next: 'Try again later, or use another seat.', output, retrySeconds: waitAskedFor(error) };
}

/** Streamed, since Node gives up on a response that takes five minutes to begin. Throws the service's error. */
async function stream(sdk: typeof Sdk, model: LanguageModel, call: Call, hasSchema: boolean): Promise<Reply> {
  const timeout = AbortSignal.timeout(Math.ceil(call.timeoutSeconds * 1000));
  const responseFormat = Promise.resolve({ type: 'json' as const, name: 'answer', schema: call.schema as JSONSchema7 });
  const { fullStream } = sdk.streamText({
    model,
    system: call.instructions,
    prompt: call.input,
    output: hasSchema ? { ...sdk.Output.text(), responseFormat } : undefined,
    maxOutputTokens: call.answerTokens,
    maxRetries: 0,
    abortSignal: AbortSignal.any([timeout, ...(call.signal ? [call.signal] : [])]),
    providerOptions: PROVIDER_OPTIONS,
    includeRawChunks: true,
    onError: () => {},
  });
  let text = '';
  let isRefusal = false;
  for await (const part of fullStream) {
    if (part.type === 'text-delta') text += part.text;
    // The SDK drops OpenAI's refusals and Google's blocked prompts.
    if (part.type === 'raw')
      isRefusal ||= /"response\.refusal\.|"refusal":"[^"]|"blockReason":"/.test(JSON.stringify(part));
    if (part.type === 'error' && !timeout.aborted) throw part.error;
    if (part.type !== 'finish') continue;
    const { inputTokens, outputTokens } = part.totalUsage;
    const unlessRefused = part.finishReason === 'length' ? CUT_OFF : undefined;
    const trouble = isRefusal || part.finishReason === 'content-filter' ? REFUSED : unlessRefused;
    return { text, trouble, inputTokens: inputTokens || undefined, outputTokens: outputTokens || undefined };
  }
  return { text, trouble: timeout.aborted ? timedOut(call.timeoutSeconds) : CUT_OFF };
}

/** A local server such as Ollama drops what its context cannot hold, and says nothing. */
function droppedInput({ instructions, input }: Call, { inputTokens = 0 }: Reply): Trouble | undefined {
  const bytes = Buffer.byteLength(instructions + input);
  if (inputTokens < SMALLEST_CONTEXT || inputTokens * MOST_BYTES_PER_TOKEN > bytes) return undefined;
  return {
    reason: `read only ${inputTokens} tokens of a request of ${bytes} bytes`,
    next: "Raise the server's context length, or set `context` for the seat to what the server has.",
  };
}

export function apiTransport(seat: ApiSeat): Transport {
  const provider = PROVIDERS[seat.provider];
  const keyEnvs = seat.keyEnv ? [seat.keyEnv] : provider.keyEnvs;
  const keyEnv = keyEnvs.find((name) => process.env[name]?.trim()) ?? keyEnvs[0];
  const apiKey = keyEnv && process.env[keyEnv]?.trim();
  let hasSchema = true;

  async function send(call: Call): Promise<Reply> {
    const sdk = loadLibrary<typeof Sdk>('ai-sdk');
    // Its warnings go to stdout, where a hook's reply belongs.
    globalThis.AI_SDK_LOG_WARNINGS = false;
    const model = provider.model(sdk, { baseURL: seat.baseUrl ?? provider.baseUrl, apiKey }, seat.model);
    const sentSchema = hasSchema;
    try {
      const reply = await stream(sdk, model, call, sentSchema);
      return { ...reply, trouble: reply.trouble ?? droppedInput(call, reply) };
    } catch (error) {
      if (!sdk.APICallError.isInstance(error)) {
        const output = error instanceof Error ? messageOf(error) : JSON.stringify(error);
        return { text: '', trouble: { reason: 'broke off', next: 'Try again later.', output, retrySeconds: 0 } };
      }
      // Older models and some servers take no schema. The instructions hold it too.
      if (!sentSchema || ![400, 422].includes(error.statusCode ?? 0) || !SCHEMA_WORDS.test(error.message))
        return { text: '', trouble: troubleOf(error, keyEnv), inputTokens: 0, outputTokens: 0 };
      hasSchema = false;
      return send(call);
    }
  }

  return {
    description: `${seat.model} at ${new URL(seat.baseUrl ?? provider.baseUrl).host}`,
    contextTokens: provider.contextTokens,
    keyEnv,
    obstacle: keyEnv && !apiKey ? { reason: 'has no key', next: `Set ${keyEnv} in the environment.` } : undefined,
    send,
  };
}
