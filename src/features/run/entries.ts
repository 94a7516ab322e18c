import { shortId } from '../../core/words.ts';
import type { EntryViews } from '../../presentation/text/entries.ts';
import type { Merge, RunEvent, RunSpec } from './protocol/run.ts';

declare module '../../services/journal/journal.ts' {
  interface Bodies {
    run: RunSpec;
    'run-step': RunEvent;
    merge: Merge;
  }
}

export const runEntries: EntryViews<'run' | 'run-step' | 'merge'> = {
  run: { summary: ({ title }, id) => `${id} began: ${title}` },
  'run-step': { label: 'run', isMinor: true, summary: ({ type }, id) => `${id}: ${type}` },
  merge: { summary: ({ branch, commit }, id) => `${id} is on ${branch} as ${shortId(commit)}` },
};
