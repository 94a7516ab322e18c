import type { Unknown } from '../../core/verdict.ts';
import type { EntryViews } from '../../presentation/text/entries.ts';
import type { GrillEvent } from './protocol/debate.ts';
import type { GrillResult } from './protocol/result.ts';
import type { Opening } from './store.ts';
import { formatResult } from './text/result.ts';

declare module '../../services/journal/journal.ts' {
  interface Bodies {
    grill: Opening;
    'grill-step': GrillEvent;
    'grill-fault': Unknown & { version: 1 };
    'grill-result': GrillResult;
  }
}

export const grillEntries: EntryViews<'grill' | 'grill-step' | 'grill-fault' | 'grill-result'> = {
  grill: { summary: (_, id) => `${id} began` },
  'grill-step': { label: 'grill', isMinor: true, summary: ({ type }, id) => `${id}: ${type}` },
  'grill-fault': { label: 'grill', summary: ({ reason }, id) => `${id}: ${reason}` },
  'grill-result': { label: 'grill', summary: ({ decision }, id) => `${id}: ${decision}`, text: formatResult },
};
