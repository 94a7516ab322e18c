import type * as z from 'zod/mini';
import type { Answer, Prompt, Seat } from '../../core/seat.ts';
import type { Usage } from '../../core/usage.ts';
import { listOf } from '../../core/words.ts';
import type { ModelSeat } from './model-seat.ts';

/** Agent CLIs that were found on the PATH. Only a call shows whether one is signed in, and then the next takes over. */
export class FirstSignedIn implements Seat {
  #seat: ModelSeat;
  readonly #next: () => ModelSeat | undefined;
  readonly #passedOver: string[] = [];

  constructor(first: ModelSeat, next: () => ModelSeat | undefined) {
    this.#seat = first;
    this.#next = next;
  }

  get name(): string {
    return this.#seat.name;
  }

  get family(): string {
    return this.#seat.family;
  }

  get description(): string {
    return [this.#seat.description, ...(this.passedOver ? [this.passedOver] : [])].join('; ');
  }

  get promptTokens(): number {
    return this.#seat.promptTokens;
  }

  get usage(): Usage {
    return this.#seat.usage;
  }

  get passedOver(): string | undefined {
    const { length } = this.#passedOver;
    return length > 0 ? `${listOf(this.#passedOver)} ${length > 1 ? 'are' : 'is'} not signed in` : undefined;
  }

  get isVacant(): boolean {
    return this.#seat.isSignedOut;
  }

  async ask<Value>(prompt: Prompt, schema: z.ZodMiniType<Value>): Promise<Answer<Value>> {
    for (;;) {
      const asked = this.#seat;
      const answer = await asked.ask(prompt, schema);
      if (!asked.isSignedOut) return answer;
      // A call beside this one may have moved on already.
      if (asked !== this.#seat) continue;
      const next = this.#next();
      if (!next) return answer;
      this.#passedOver.push(asked.name);
      this.#seat = next;
    }
  }
}
