import type { APICallError, JSONSchema7, LanguageModel } from 'ai';
import {
  type Call,
  CUT_OFF,
  PLAIN_ANSWER_TOKENS,
  REFUSED,
  type Reply,
  type Transport,
  type Trouble,
  timedOut,
} from '../../agents/model/transport.ts';
import { messageOf } from '../../core/errors.ts';
import type { ApiSeat, SeatSettings } from '../../core/seat.ts';
import { shorten } from '../../core/words.ts';
import { fetchByProxy, proxyAdvice } from '../../platform/http.ts';
import { loadLibrary } from '../../platform/package-files.ts';
import type * as Sdk from './ai-sdk.bundle.ts';
import { droppedInput } from './dropped-input.ts';

interface Connection {
  baseURL: string;
  apiKey?: string;
  fetch: typeof fetch;
}

interface Provider {
  /** The first that is set counts. */
  keyEnvs: string[];
  baseUrl: string;
  contextTokens: number;
  /** Never a string, which the SDK would send to Vercel's gateway. */
  model(sdk: typeof Sdk, options: Connection, name: string): Exclude<LanguageModel, string>;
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
const LIMIT_WORDS = /max_?(output_?|completion_)?tokens|output tokens|maximum context length/i;
// Anthropic and Google answer both with a plain 400.
const NO_CREDIT =
  /insufficient_quota|credit balance|billing_(error|not_active|hard_limit)|insufficient (balance|credits?|funds)|credits are depleted|(any|no|out of) credits/i;
const BAD_KEY =
  /API_KEY_(INVALID|EXPIRED)|authentication_error|api[ _-]?key (is )?(not valid|invalid|expired)|(invalid|incorrect)[ _](x-)?api[ _-]?key/i;

/** The SDK knows each provider's own form of an error. For any other, it has only the status's name. */
const wordsOf = ({ message, responseBody = '' }: APICallError): string =>
  responseBody.includes(message) || !responseBody.startsWith('{')
    ? message
    : `${message}: ${shorten(responseBody, 500)}`;

function waitAskedFor({ responseHeaders: headers = {}, responseBody = '' }: APICallError): number {
  const after = headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1] ?? '';
  const seconds = Number(headers['retry-after-ms']) / 1000 || Number(after) || (Date.parse(after) - Date.now()) / 1000;
  return Math.max(seconds || 0, 0);
}

function troubleOf(error: APICallError, keyEnv: string | undefined, baseUrl: string): Trouble {
  const { statusCode: status = 0, responseBody = '' } = error;
  const output = wordsOf(error);
  const http = `(HTTP ${status})`;
  if (status < 300)
    return {
      reason: 'could not be reached',
      next: `Check \`baseUrl\`, and that the server runs. ${proxyAdvice(baseUrl)}`.trim(),
      output,
      retrySeconds: 0,
    };
  if (status === 402 || NO_CREDIT.test(responseBody))
    return { reason: `has no credit left ${http}`, next: 'Add credit, or use another seat.', output };
  if (status === 401 || status === 403 || (status === 400 && BAD_KEY.test(responseBody))) {
    const next = keyEnv ? `Check the key in ${keyEnv}.` : 'Name the variable that holds its key in `keyEnv`.';
    return { reason: `was denied access ${http}`, next, output };
  }
  if (!error.isRetryable) {
    const keys = LIMIT_WORDS.test(output) ? '`maxOutput`' : '`model`, `baseUrl`';
    return { reason: `had its request rejected ${http}`, next: `Check its ${keys} and \`context\`.`, output };
  }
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

export function apiTransport(seat: ApiSeat & Pick<SeatSettings, 'outputTokens'>): Transport {
  const provider = PROVIDERS[seat.provider];
  const keyEnvs = seat.keyEnv ? [seat.keyEnv] : provider.keyEnvs;
  const keyEnv = keyEnvs.find((name) => process.env[name]?.trim()) ?? keyEnvs[0];
  const apiKey = keyEnv && process.env[keyEnv]?.trim();
  const baseURL = seat.baseUrl ?? provider.baseUrl;
  let hasSchema = true;
  let mostOutput = Number.POSITIVE_INFINITY;

  async function send(call: Call): Promise<Reply> {
    const sdk = loadLibrary<typeof Sdk>('ai-sdk');
    // Its warnings go to stdout, where a hook's reply belongs.
    globalThis.AI_SDK_LOG_WARNINGS = false;
    const model = provider.model(sdk, { baseURL, apiKey, fetch: fetchByProxy }, seat.model);
    const answerTokens = Math.min(call.answerTokens, mostOutput);
    const sentSchema = hasSchema;
    try {
      const reply = await stream(sdk, model, { ...call, answerTokens }, sentSchema);
      return { ...reply, trouble: reply.trouble ?? droppedInput(call, reply) };
    } catch (error) {
      if (!sdk.APICallError.isInstance(error)) {
        const output = error instanceof Error ? messageOf(error) : JSON.stringify(error);
        const next = `Try again later. ${proxyAdvice(baseURL)}`.trim();
        return { text: '', trouble: { reason: 'broke off', next, output, retrySeconds: 0 } };
      }
      const rejects = (words: RegExp): boolean =>
        [400, 422].includes(error.statusCode ?? 0) && words.test(wordsOf(error));
      // Older models and some servers take no schema, which the instructions hold too, and have no room to think.
      if (sentSchema && rejects(SCHEMA_WORDS)) hasSchema = false;
      else if (!seat.outputTokens && answerTokens > PLAIN_ANSWER_TOKENS && rejects(LIMIT_WORDS))
        mostOutput = PLAIN_ANSWER_TOKENS;
      else return { text: '', trouble: troubleOf(error, keyEnv, baseURL), inputTokens: 0, outputTokens: 0 };
      return send(call);
    }
  }

  return {
    description: `${seat.model} at ${new URL(baseURL).host}`,
    contextTokens: provider.contextTokens,
    keyEnv,
    obstacle: keyEnv && !apiKey ? { reason: 'has no key', next: `Set ${keyEnv} in the environment.` } : undefined,
    send,
  };
}
