import type { Interface, Key } from 'node:readline';
import { PassThrough } from 'node:stream';

/** Anything but a yes, Ctrl-C and Ctrl-D included, is a no. */
export type Confirm = (question: string) => Promise<boolean>;
/** Undefined after Ctrl-C or Ctrl-D. */
export type ReadLine = (prompt: string) => Promise<string | undefined>;

export const isYes = (answer: string | undefined): boolean => /^y(es)?$/i.test(answer?.trim() ?? '');

/** With this on, a terminal marks where a paste begins and ends. */
const markPastes = (isOn: boolean): unknown =>
  process.stdin.isTTY &&
  process.stderr.isTTY &&
  process.env.TERM !== 'dumb' &&
  process.stderr.write(`\x1b[?2004${isOn ? 'h' : 'l'}`);

/** The lines of one paste are one answer, or its second line would answer a question that nobody has seen. */
function answersOf(terminal: Interface): AsyncIterator<string> {
  const answers = new PassThrough({ objectMode: true });
  const pasted: string[] = [];
  let isPasting = false;
  const onKey = (_: unknown, key?: Key): void => {
    if (key?.name?.startsWith('paste-')) isPasting = key.name === 'paste-start';
  };
  markPastes(true);
  process.stdin.on('keypress', onKey);
  terminal
    .on('line', (line) => (isPasting ? pasted.push(line) : answers.write([...pasted.splice(0), line].join('\n'))))
    .once('close', () => {
      markPastes(false);
      process.stdin.off('keypress', onKey);
      answers.end();
    });
  return answers[Symbol.asyncIterator]();
}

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
    answers ??= answersOf(terminal);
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
