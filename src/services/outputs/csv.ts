import { pipeline } from 'node:stream/promises';
import { megabytes } from '../../core/limits.ts';
import { count } from '../../core/words.ts';
import { parsers, type Reading } from './reading.ts';
import { type Chunks, isBlank, Malformed, MOST_HELD, peek, TooLarge } from './text.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE = { characters: 64 * 1024, rows: 20 };
const LENIENT = { relax_column_count: true, relax_quotes: true, record_delimiter: '\n', max_record_size: MOST_HELD };

const labelOf = (cell: string): string => cell.normalize().trim().toLowerCase();
const widthOf = (cells: string[]): number => cells.findLastIndex((cell) => !isBlank(cell)) + 1;

interface Layout {
  delimiter: string;
  /** The header's place among the records. A spreadsheet may put a title above it. */
  headerAt: number;
  score: number;
}

/** The header is the first row that names every required field, or else the first with several cells. */
function layoutWith(delimiter: string, sample: string, fields: string[]): Layout {
  const options = { ...LENIENT, delimiter, to: SAMPLE.rows, skip_records_with_error: true };
  const rows: string[][] = parsers().parseCsvText(sample, options);
  const named = rows.findIndex(
    (cells) => fields.length > 0 && fields.every((field) => cells.some((cell) => labelOf(cell) === labelOf(field))),
  );
  const fitting = (index: number): number =>
    rows.slice(index).filter((row) => row.length === rows[index]?.length).length;
  const filled = rows.map((cells) => cells.filter((cell) => !isBlank(cell)).length);
  const wide = filled.findIndex((cells) => cells > 1);
  const headerAt = [named, wide, filled.findIndex(Boolean)].find((index) => index >= 0) ?? 0;
  const width = rows[headerAt]?.length ?? 0;
  // In a file of one column, a bar or a semicolon in some value is no delimiter.
  const isStray =
    headerAt > filled.findIndex(Boolean) &&
    rows.slice(headerAt).filter((row) => widthOf(row) > 0 && row.length === 1).length >= fitting(headerAt);
  return {
    delimiter,
    headerAt,
    score: (named >= 0 ? 1e6 : 0) + (width > 1 && !isStray ? fitting(headerAt) * 1e3 + width : 0),
  };
}

export async function readCsv(chunks: Chunks, { output: { fields = [] }, onRow }: Reading): Promise<void> {
  const { start, isWhole, all } = await peek(chunks, SAMPLE.characters);
  if (isWhole && isBlank(start)) return;
  // Excel's way of naming the delimiter.
  const stated = /^"?sep=(.)"?\n/.exec(start)?.[1];
  const { delimiter, headerAt } = (stated ? [stated] : DELIMITERS)
    .map((each) => layoutWith(each, start, fields))
    .reduce((best, layout) => (layout.score > best.score ? layout : best));
  let [index, line] = [0, 1];
  let header: string[] = [];
  let names: string[] = [];
  const take = (cells: string[]): void => {
    if (index === headerAt) {
      header = cells;
      names = cells.map((cell) => fields.find((field) => labelOf(field) === labelOf(cell)) ?? cell.trim());
    } else if (index > headerAt && widthOf(cells) > 0) {
      if (cells.length < widthOf(header) || widthOf(cells) > header.length)
        throw new Malformed(`this row has ${count(cells.length, 'cell')}, and the header has ${header.length}`, line);
      const row = Object.fromEntries(names.map((name, column) => [name, cells[column] ?? '']));
      // Exports that were joined repeat their header.
      if (cells.some((cell, column) => cell !== header[column])) onRow(row, line);
    }
    index++;
    line += cells.reduce((lines, cell) => lines + (cell.includes('\n') ? cell.split('\n').length - 1 : 0), 1);
  };
  const { parseCsv, CsvError } = parsers();
  const parser = parseCsv({ ...LENIENT, delimiter });
  parser.on('data', (cells: string[]) => {
    try {
      if (!parser.destroyed) take(cells);
    } catch (error) {
      parser.destroy(error as Error);
    }
  });
  await pipeline(all, parser).catch((error: unknown) => {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_MAX_RECORD_SIZE') throw new TooLarge(`has a row of more than ${megabytes(MOST_HELD)}`);
    throw new Malformed(error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'a quote is never closed' : error.message, line);
  });
  if (parser.errored) throw parser.errored;
}
