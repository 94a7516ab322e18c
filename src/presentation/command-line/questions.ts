import type { Interface } from 'node:readline';

/** Anything but a yes, Ctrl-C and Ctrl-D included, is a no. */
export type Confirm = (question: string) => Promise<boolean>;
/** Undefined after Ctrl-C or Ctrl-D. */
export type ReadLine = (prompt: string) => Promise<string | undefined>;

export const isYes = (answer: string | undefined): boolean => /^y(es)?$/i.test(answer?.trim() ?? '');

let open: [Confirm, ReadLine] | undefined;

/** One reader serves all the questions, so that an answer typed ahead is kept and Ctrl-C declines the rest too. */
export async function withQuestions<T>(work: (confirm: Confirm, readLine: ReadLine) => Promise<T>): Promise<T> {
  if (open) return work(...open);
  let terminal: Interface | undefined;
  let answers: AsyncIterator<string> | undefined;
  let isClosed = false;
  let isAsking = false;
  const readLine: ReadLine = async (prompt) => {
    const { createInterface } = await import('node:readline');
    terminal ??= createInterface({ input: process.stdin, output: process.stderr })
      .once('close', () => {
        isClosed = true;
      })
      // The reader keeps Ctrl-C from the process. Between two questions it is meant for the work.
      .on('SIGINT', () => (isAsking ? terminal?.close() : process.kill(process.pid, 'SIGINT')));
    answers ??= terminal[Symbol.asyncIterator]();
    terminal.setPrompt(prompt);
    if (!isClosed) terminal.prompt();
    isAsking = true;
    const { value } = await answers.next();
    isAsking = false;
    return value;
  };
  open = [async (question) => isYes(await readLine(`${question} [y/N] `)), readLine];
  try {
    return await work(...open);
  } finally {
    open = undefined;
    terminal?.close();
  }
}

export const confirm: Confirm = (question) => withQuestions((ask) => ask(question));
