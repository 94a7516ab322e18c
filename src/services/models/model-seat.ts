import { setTimeout as sleep } from 'node:timers/promises';
import type * as z from 'zod/mini';
import type { JsonSchema, Reply, Transport, Trouble } from '../../agents/model/transport.ts';
import { PLAIN_ANSWER_TOKENS } from '../../agents/model/transport.ts';
import { messageOf } from '../../core/errors.ts';
import { type Answer, estimateTokens, NO_SEAT_NAME, type Prompt, SEAT_SECONDS, type Seat } from '../../core/seat.ts';
import type { Usage } from '../../core/usage.ts';
import { duration, wholeWords } from '../../core/words.ts';
import { Masker } from '../../platform/secrets/masker.ts';
import { AnswerFormat } from './answer-format.ts';
import type { Budget } from './budget.ts';
import { keepExchange } from './exchanges.ts';

export interface ModelSeatOptions {
  name: string;
  family: string;
  description: string;
  transport: Transport;
  contextTokens?: number;
  outputTokens?: number;
  timeoutSeconds?: number;
  budget: Budget;
  stateFolder: string;
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

const RETRIES = 3;
const LONGEST_WAIT_SECONDS = 60;
const MOST_ANSWER_TOKENS = 64_000;
/** For the schema and the request for a repair, which the caller does not count. */
const FORMAT_TOKENS = 800;

/** What every kind of seat does in the same way: the answer's format, one repair, retries, the budget and the record. */
export class ModelSeat implements Seat {
  readonly name: string;
  readonly family: string;
  readonly description: string;
  readonly promptTokens: number;
  readonly usage: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, isEstimate: false, seconds: 0, exchanges: [] };
  isSignedOut = false;
  readonly #options: ModelSeatOptions;
  readonly #answerTokens: number;

  constructor(options: ModelSeatOptions) {
    const context = options.contextTokens ?? options.transport.contextTokens;
    this.name = options.name;
    this.family = options.family;
    this.description = options.description;
    this.#options = options;
    this.#answerTokens = options.outputTokens ?? Math.min(MOST_ANSWER_TOKENS, Math.floor(context / 4));
    // An answer that the default context could not hold shows that the model's is larger.
    const isBeside = options.contextTokens === undefined && this.#answerTokens + FORMAT_TOKENS >= context;
    this.promptTokens = Math.max(0, context - (isBeside ? 0 : this.#answerTokens) - FORMAT_TOKENS);
  }

  async ask<Value>(prompt: Prompt, schema: z.ZodMiniType<Value>): Promise<Answer<Value>> {
    const obstacle = this.#options.transport.obstacle ?? this.#tooLong(prompt);
    if (obstacle) return this.#fail(obstacle);
    const format = new AnswerFormat(schema);
    let instructions = `${prompt.instructions}\n\n${format.instructions}`;
    for (let isRepair = false; ; isRepair = true) {
      const { text, trouble } = await this.#sendWithRetries({ instructions, input: prompt.input }, format.schema);
      this.isSignedOut ||= trouble?.isSignedOut === true;
      if (trouble) return this.#fail(trouble);
      const reading = format.read(text);
      if (reading.fault === undefined) return { value: reading.value };
      if (isRepair)
        return this.#fail({
          reason: `gave no answer of the form asked for, even when asked again: ${reading.fault}`,
          next: `Read its answer in ${this.usage.exchanges.at(-1)}, or try another seat.`,
        });
      this.#options.onProgress?.(`Asking ${this.name} again: its answer had the wrong form`);
      instructions += `\n\nYour last answer could not be used: ${reading.fault}. Answer again, with the JSON object alone.`;
    }
  }

  #tooLong({ instructions, input }: Prompt): Trouble | undefined {
    const tokens = estimateTokens(instructions + input);
    if (tokens <= this.promptTokens) return undefined;
    return {
      reason: `has room for ${this.promptTokens} tokens, and the request has about ${tokens}`,
      next: 'Raise `context` for the seat if its model has more room, or judge a smaller change.',
    };
  }

  async #sendWithRetries(prompt: Prompt, schema: JsonSchema): Promise<Reply> {
    for (let retry = 0; ; retry++) {
      const reply = await this.#send(prompt, schema);
      const { trouble } = reply;
      if (trouble?.retrySeconds === undefined) return reply;
      const seconds = trouble.retrySeconds || 2 ** retry * (0.5 + Math.random() / 2);
      if (seconds > LONGEST_WAIT_SECONDS)
        return { ...reply, trouble: { ...trouble, next: `It asks to wait ${duration(seconds)}. Try again then.` } };
      if (retry === RETRIES)
        return { ...reply, trouble: { ...trouble, reason: `${trouble.reason}, ${RETRIES + 1} times in a row` } };
      this.#options.onProgress?.(`${this.name} ${trouble.reason}; trying again in ${duration(seconds)}`);
      await sleep(seconds * 1000, undefined, { signal: this.#options.signal });
    }
  }

  async #send(prompt: Prompt, schema: JsonSchema): Promise<Reply> {
    const { budget, transport, signal, timeoutSeconds = SEAT_SECONDS } = this.#options;
    const promptTokens = estimateTokens(prompt.instructions + prompt.input);
    // A small budget gives up the room to think before it gives up the call.
    const answerTokens = Math.min(this.#answerTokens, Math.max(PLAIN_ANSWER_TOKENS, budget.left - promptTokens));
    const held = promptTokens + answerTokens;
    if (!(await budget.hold(held))) {
      const reason = `was not asked: the call may take ${held} tokens, and ${budget.left} of the budget of ${budget.total} are left`;
      return {
        text: '',
        trouble: { reason, next: 'Raise `tokenBudget` in readback.yaml, or judge a smaller change.' },
      };
    }
    const started = performance.now();
    const reply = await transport
      .send({ ...prompt, schema, answerTokens, timeoutSeconds, signal })
      .catch((error): Reply => {
        const trouble = { reason: 'failed', next: "Check the seat's settings.", output: messageOf(error) };
        return { text: '', trouble, inputTokens: 0, outputTokens: 0 };
      });
    const { inputTokens = promptTokens, outputTokens = estimateTokens(reply.text) } = reply;
    budget.settle(held, inputTokens + outputTokens);
    signal?.throwIfAborted();
    this.usage.calls++;
    this.usage.inputTokens += inputTokens;
    this.usage.outputTokens += outputTokens;
    this.usage.isEstimate ||= reply.inputTokens === undefined || reply.outputTokens === undefined;
    this.usage.seconds += (performance.now() - started) / 1000;
    return this.#keep(prompt, reply, `${inputTokens} in, ${outputTokens} out`);
  }

  /** A service or a program may repeat its key in an error. The prompt is kept as sent: its maker has masked it. */
  async #keep({ instructions, input }: Prompt, reply: Reply, tokens: string): Promise<Reply> {
    const { transport, stateFolder } = this.#options;
    const key = transport.keyEnv && process.env[transport.keyEnv];
    const masker = new Masker({ ...process.env, SEAT_API_KEY: key });
    const text = await masker.mask(reply.text);
    const output = reply.trouble?.output && (await masker.mask(reply.trouble.output));
    const outcome = reply.trouble?.reason ?? 'answered';
    const facts = { seat: this.name, family: this.family, what: this.description, tokens, outcome };
    try {
      const texts = { instructions, input, answer: text, ...(output && { error: output }) };
      this.usage.exchanges.push(keepExchange(stateFolder, facts, texts));
    } catch (error) {
      const next = 'Free some space, or set READBACK_HOME to a folder that you can write to.';
      return {
        text,
        trouble: { reason: 'was asked, but the exchange could not be kept', next, output: messageOf(error) },
      };
    }
    return { text, trouble: reply.trouble && { ...reply.trouble, output } };
  }

  #fail({ reason, next, output }: Trouble): Answer<never> {
    const shown = output?.trim() ? { output: wholeWords(output.trim().split('\n').slice(-10).join('\n'), 2000) } : {};
    const who = this.name === NO_SEAT_NAME ? 'Readback' : `The seat ${this.name}`;
    return { failure: { reason: `${who} ${reason}.`, next, ...shown } };
  }
}
