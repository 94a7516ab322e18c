import type { Readable } from 'node:stream';
import { AgentEvents } from '../../agents/job-events.ts';
import { count, listOf, wholeWords } from '../../core/words.ts';
import { readCsv } from '../../services/outputs/csv.ts';
import { readJson, readJsonLines, readYaml } from '../../services/outputs/documents.ts';
import { readLines, readMarkdown } from '../../services/outputs/markdown.ts';
import { fieldOf, type Reading } from '../../services/outputs/reading.ts';
import type { Schema } from '../../services/outputs/schema.ts';
import { type Chunks, Malformed, peek, TooLarge, textOf } from '../../services/outputs/text.ts';
import { formatOf, type Output, type OutputFormat } from '../../services/settings/job.ts';
import { type Fault, type Judged, nameOf } from './faults.ts';
import { FieldCensus, isEmpty } from './field-census.ts';

type Reader = (chunks: Chunks, reading: Reading) => Promise<unknown>;

const READERS: Record<OutputFormat, [title: string, read: Reader]> = {
  json: ['JSON', readJson],
  jsonl: ['JSON Lines', readJsonLines],
  csv: ['CSV', readCsv],
  yaml: ['YAML', readYaml],
  markdown: ['Markdown', readMarkdown],
  text: ['text', readLines],
};

const WEB_PAGE = /^\s*<(!doctype html|html[\s>]|head>|body>|\?xml\s)/i;

/** `{"items": []}` holds no more than `[]` does. */
function holdsValue(row: unknown): boolean {
  // A set, since YAML's aliases can make a loop.
  const values = new Set([row]);
  for (const value of values) {
    if (typeof value !== 'object' || value === null) {
      if (!isEmpty(value)) return true;
    } else for (const inner of Object.values(value)) values.add(inner);
  }
  return false;
}

/** The rows that fail in one way, and the first of them. */
interface Tally {
  rows: number;
  row: number;
  line?: number;
  detail: string;
}

function whichRows({ rows, row, line }: Tally, all: number): string {
  if (all === 1) return '';
  return rows === all
    ? ` in all ${all} rows`
    : ` in ${rows} of ${all} rows, first ${line ? `at line ${line}` : `in row ${row}`}`;
}

function absenceIn(row: unknown): string {
  const keys = typeof row === 'object' && row !== null && !Array.isArray(row) ? Object.keys(row).filter(Boolean) : [];
  if (keys.some((key) => /[\ufffd\0]/.test(key))) return ' The file is not UTF-8, so save it as that.';
  return keys.length > 0
    ? ` It has ${listOf(
        keys.map((key) => `"${wholeWords(key, 40)}"`),
        8,
      )}.`
    : '';
}

function headingFaults({ headings = [] }: Output, found: unknown, name: string): Fault[] {
  return headings.flatMap((heading) => {
    const hasText = found instanceof Map ? found.get(heading) : undefined;
    if (hasText) return [];
    const what = hasText === undefined ? 'lacks' : 'has nothing under';
    return { rule: 'outputs/heading-missing', about: heading, message: `${name} ${what} the heading "${heading}".` };
  });
}

/** Reads one file once, in bounded memory, and holds it against what the output demands of its content. */
export async function judgeContent(output: Output, path: string, bytes: Readable, schema?: Schema): Promise<Judged> {
  const { fields = [], minRows = 1 } = output;
  const format = formatOf({ ...output, path });
  const [title, read] = READERS[format];
  const isProse = format === 'text' || format === 'markdown';
  const name = nameOf(path);
  const lacking = new Map<string, Tally>();
  let misfit: Tally | undefined;
  const [agent, census] = [new AgentEvents(), new FieldCensus()];
  let rows = 0;
  let hasContent = false;
  const onDocument = (value: unknown, line?: number): void => {
    const detail = schema?.faultIn(value);
    if (detail === undefined) return;
    misfit ??= { rows: 0, row: rows, line, detail };
    misfit.rows++;
  };
  const onRow = (row: unknown, line?: number): void => {
    if (isEmpty(row) && (typeof row !== 'object' || fields.length === 0)) return;
    rows++;
    agent.readRow(row);
    census.add(row);
    if (format === 'jsonl' || format === 'csv') onDocument(row, line);
    for (const field of fields) {
      const value = fieldOf(row, field);
      if (!isEmpty(value)) continue;
      const tally = lacking.get(field) ?? {
        rows: 0,
        row: rows,
        line,
        detail: value === undefined ? absenceIn(row) : '',
      };
      tally.rows++;
      lacking.set(field, tally);
    }
    hasContent ||= fields.length > 0 ? !isEmpty(row) : holdsValue(row);
  };
  let found: unknown;
  try {
    const { start, all } = await peek(textOf(bytes, path), 0);
    if (!isProse && /^\s*```/.test(start)) throw new Malformed('it is wrapped in a Markdown fence');
    // What `curl -o` leaves when a server answers with an error. It would read as CSV of one column.
    if (!isProse && WEB_PAGE.test(start)) throw new Malformed('it is HTML or XML');
    found = await read(all, { output, onRow, onDocument });
  } catch (error) {
    if (error instanceof TooLarge)
      return {
        faults: [],
        unknown: {
          reason: `${name} ${error.message}.`,
          next: 'Write it as JSON Lines, or set `format: text` and give it a `check`.',
        },
      };
    if (!(error instanceof Malformed)) throw error;
    const message = `${name} is not valid ${title}${error.line ? ` at line ${error.line}` : ''}: ${error.message}.`;
    return { faults: [{ rule: 'outputs/malformed', line: error.line, message }] };
  } finally {
    bytes.destroy();
  }
  if (!hasContent) {
    const what = isProse ? 'is blank' : 'is empty: it holds no data';
    return { rows: 0, faults: [{ rule: 'outputs/empty', message: `${name} ${what}.` }] };
  }
  const error = agent.savedError;
  if (error !== undefined) {
    const message = `${name} says that the agent ended with an error: ${wholeWords(error, 300)}`;
    return { rows, faults: [{ rule: 'outputs/agent-error', message }] };
  }
  const faults = headingFaults(output, found, name);
  for (const [field, tally] of lacking) {
    const message = `${name} has no value for "${field}"${whichRows(tally, rows)}.${tally.detail}`;
    faults.push({ rule: 'outputs/field-missing', about: field, line: tally.line, message });
  }
  if (misfit) {
    const message = `${name} does not fit ${output.schema}${misfit.line ? whichRows(misfit, rows) : ''}: ${wholeWords(misfit.detail, 300)}`;
    faults.push({ rule: 'outputs/schema-mismatch', line: misfit.line, message });
  }
  if (rows < minRows)
    faults.push({ rule: 'outputs/too-few-rows', message: `${name} has ${count(rows, 'row')}, and needs ${minRows}.` });
  return { rows, faults, fields: census.fields };
}
