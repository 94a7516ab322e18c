/** Tokens that several seats share. A call holds the most that it can cost, so calls in parallel cannot overspend. */
export class Budget {
  readonly total: number;
  #spent = 0;
  #held = 0;
  #waiting: (() => void)[] = [];

  constructor(total: number) {
    this.total = total;
  }

  get left(): number {
    return Math.max(0, this.total - this.#spent);
  }

  /** Waits for calls that may give back what they hold. False if the tokens will never be there. */
  async hold(tokens: number): Promise<boolean> {
    while (tokens <= this.left && tokens > this.left - this.#held)
      await new Promise<void>((resume) => this.#waiting.push(resume));
    if (tokens > this.left) return false;
    this.#held += tokens;
    return true;
  }

  settle(held: number, spent: number): void {
    this.#held -= held;
    this.#spent += spent;
    for (const resume of this.#waiting.splice(0)) resume();
  }
}
