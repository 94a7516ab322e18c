import { hookNodeProgram } from '../results/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

const ENTRY = /\/ava\/(entrypoints\/)?cli\.m?js$/;

export const runner: Runner = {
  prepare: (stage) => hookNodeProgram(stage, ENTRY, 'ava-start.cjs'),
  read: (stage, finished) => readRecords(stage, finished, 'ava'),
};
