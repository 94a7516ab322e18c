import { JunitReader } from './junit.ts';
import { linesOf } from './lines.ts';
import { mergeResults } from './merge.ts';
import type { TestResults } from './test-run.ts';

/** Reads the JUnit documents that a command printed among its other output. */
export async function readPrintedJunit(outputFile: string): Promise<TestResults | undefined> {
  const readers: JunitReader[] = [];
  let reader: JunitReader | undefined;
  for await (const line of linesOf(outputFile)) {
    if (!reader && /^\s*(<\?xml[^>]*>\s*)?<testsuites?([\s>/]|$)/.test(line)) {
      reader = await JunitReader.create();
      readers.push(reader);
      reader.write(`${line.trimStart()}\n`);
    } else reader?.write(`${line}\n`);
    if (reader?.closed) reader = undefined;
  }
  return mergeResults(readers.map((document) => document.results('in the output')));
}
