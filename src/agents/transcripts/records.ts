import { closeSync, openSync, readSync } from 'node:fs';
import { limits } from '../../core/limits.ts';
import { type Json, parseObject } from './json.ts';

export interface Entry {
  record: Json;
  line: number;
}

export interface Tally {
  records: number;
  unknownRecords: number;
}

const CHUNK_BYTES = 256 * 1024;
const GLANCE_BYTES = 400;
const NEWLINE = 10;
const DAMAGED = Buffer.from('?\n');

/** Each line is valid only until the next is asked for. A line over the limit comes as a damaged one. */
function* linesOf(file: string): Generator<Buffer> {
  const descriptor = openSync(file, 'r');
  try {
    let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let kept = 0;
    let isTooLong = false;
    for (;;) {
      if (kept >= limits.transcriptRecordBytes) [kept, isTooLong] = [0, true];
      if (kept === buffer.length) buffer = Buffer.concat([buffer], buffer.length * 2);
      const count = readSync(descriptor, buffer, kept, Math.min(CHUNK_BYTES, buffer.length - kept), null);
      const filled = buffer.subarray(0, kept + count);
      if (count === 0) return yield isTooLong ? DAMAGED : filled;
      let start = 0;
      for (let end = filled.indexOf(NEWLINE, kept); end >= 0; end = filled.indexOf(NEWLINE, start)) {
        yield isTooLong ? DAMAGED : filled.subarray(start, end + 1);
        isTooLong = false;
        start = end + 1;
      }
      if (start > 0) filled.copyWithin(0, start);
      kept = filled.length - start;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** The records of a JSON Lines file. A line whose start matches `bulk` is counted but not parsed. */
export function* recordsOf(file: string, tally: Tally, bulk?: RegExp): Generator<Entry> {
  let line = 0;
  for (const bytes of linesOf(file)) {
    line += 1;
    if (bulk?.test(bytes.toString('latin1', 0, GLANCE_BYTES))) {
      tally.records += 1;
      continue;
    }
    // Trimming also takes off a byte order mark.
    const text = bytes.toString().trim();
    if (text === '') continue;
    const record = parseObject(text);
    const isHalfWritten = !record && bytes.at(-1) !== NEWLINE;
    if (isHalfWritten) return;
    tally.records += 1;
    if (record) yield { record, line };
    else tally.unknownRecords += 1;
  }
}
