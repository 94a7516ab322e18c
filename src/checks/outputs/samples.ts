import { formatOf, type Output, type OutputFormat } from '../../services/settings/job.ts';

const MOST_ROWS = 100_000;
const MALFORMED: Partial<Record<OutputFormat, string>> = {
  json: '[{"status": "completed successfully", ',
  jsonl: '{"status": "completed"}\n{"status": "completed succ\n',
  csv: 'status,note\ncompleted,"succ\n',
  yaml: 'status: [completed, {succ\n',
};

export interface Samples {
  /** The output without its schema and its command: no content could be made up to suit them. */
  output: Output;
  good: string;
  /** Absent where any text will do. */
  malformed?: string;
}

function goodText({ fields = [], headings = [], rowsAt }: Output, format: OutputFormat, rows: number): string {
  const names = fields.length > 0 ? fields : ['id'];
  const row = JSON.stringify(Object.fromEntries(names.map((name) => [name, 'value'])));
  if (format === 'jsonl') return `${row}\n`.repeat(rows);
  if (format === 'csv') {
    const header = names.map((name) => `"${name.replaceAll('"', '""')}"`).join();
    return `${header}\n${`${names.map(() => 'value').join()}\n`.repeat(rows)}`;
  }
  if (format === 'json' || format === 'yaml') {
    const list = `[${Array(rows).fill(row).join()}]`;
    return rowsAt ? `{${JSON.stringify(rowsAt)}: ${list}}` : list;
  }
  const body = '- An item.\n'.repeat(rows);
  return headings.map((heading) => `${heading.startsWith('#') ? '' : '## '}${heading}\n\n${body}\n`).join('') || body;
}

/** Made-up content for `drill`, to be written uncompressed at `path`. */
export function samplesOf(given: Output, path: string): Samples {
  const format = formatOf(given);
  const minRows = Math.min(given.minRows ?? 1, MOST_ROWS);
  return {
    output: { ...given, path, format, minRows, schema: undefined, check: undefined },
    good: goodText(given, format, minRows),
    malformed: given.headings?.length ? 'Completed successfully.\n' : MALFORMED[format],
  };
}
