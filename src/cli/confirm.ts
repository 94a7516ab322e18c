import type { Interface } from 'node:readline';

/** Anything but a yes, Ctrl-C and Ctrl-D included, is a no. */
export type Confirm = (question: string) => Promise<boolean>;

/** One reader serves all the questions, so that an answer typed ahead is kept and Ctrl-C declines the rest too. */
export async function withQuestions<T>(work: (confirm: Confirm) => Promise<T>): Promise<T> {
  let terminal: Interface | undefined;
  let answers: AsyncIterator<string> | undefined;
  let isClosed = false;
  try {
    return await work(async (question) => {
      const { createInterface } = await import('node:readline');
      terminal ??= createInterface({ input: process.stdin, output: process.stderr }).once('close', () => {
        isClosed = true;
      });
      answers ??= terminal[Symbol.asyncIterator]();
      terminal.setPrompt(`${question} [y/N] `);
      if (!isClosed) terminal.prompt();
      return /^y(es)?$/i.test((await answers.next()).value?.trim() ?? '');
    });
  } finally {
    terminal?.close();
  }
}

export const confirm: Confirm = (question) => withQuestions((ask) => ask(question));
