import { readdirSync } from 'node:fs';
import { hookPath } from './hooks.ts';
import { JunitReader } from './junit.ts';
import { readCreatedReport, readJunitFile } from './junit-files.ts';
import { linesOf } from './lines.ts';
import { mergeResults, readEach } from './merge.ts';
import type { Finished, Stage } from './runner.ts';
import { readTap } from './tap.ts';
import type { TestResults } from './test-run.ts';

export function offerResultsFolder(stage: Stage): void {
  stage.env.READBACK_RESULTS = hookPath(stage, 'results');
}

/** Whether a report mostly names tests that a hooked runner has told of. Reports put suite names in front. */
function repeats(report: TestResults, hooked: TestResults): boolean {
  const known = new Set(hooked.tests.map(({ title }) => title.at(-1)));
  const repeated = report.tests.filter(({ title }) => {
    const name = title.at(-1) ?? '';
    return known.has(name) || [...name.matchAll(/[ /:]/g)].some(({ index }) => known.has(name.slice(index + 1)));
  });
  return repeated.length > report.tests.length / 2;
}

async function readResultFile(stage: Stage, name: string): Promise<TestResults | undefined> {
  const path = hookPath(stage, 'results', name);
  if (name.endsWith('.xml')) return readJunitFile(stage, path, true);
  const report = await readTap(path, name.replace(/\.tap$/, '')).catch(() => undefined);
  return report ?? { runners: ['tap'], tests: [], endedEarly: `The report ${name} holds no TAP.` };
}

function readResultsFolder(stage: Stage, hooked: TestResults | undefined): Promise<TestResults | undefined> {
  const names = readdirSync(hookPath(stage, 'results'), { recursive: true, encoding: 'utf8' });
  return readEach(names.filter((name) => /\.(xml|tap)$/.test(name)).sort(), async (name) => {
    const report = await readResultFile(stage, name);
    return report && hooked && repeats(report, hooked) ? undefined : report;
  });
}

async function readCreatedReports(stage: Stage, finished: Finished): Promise<TestResults | undefined> {
  const files = (await finished.createdFiles()).filter(
    (file) => file.endsWith('.xml') && !/(^|\/)node_modules\//.test(file),
  );
  return readEach(files.sort(), (file) => readCreatedReport(stage, file));
}

/** Reads the JUnit documents that a command printed among its other output. */
async function readPrintedJunit(outputFile: string): Promise<TestResults | undefined> {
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

/** JUnit XML and TAP from runners that have no hook. The first source that has any is taken, so none counts twice. */
export async function readReports(
  stage: Stage,
  finished: Finished,
  hooked: TestResults | undefined,
): Promise<TestResults | undefined> {
  const offered = await readResultsFolder(stage, hooked);
  if (offered || hooked) return offered;
  return (
    (await readCreatedReports(stage, finished)) ??
    (await readPrintedJunit(finished.outputFile)) ??
    (await readTap(finished.outputFile, stage.folder || '.'))
  );
}
