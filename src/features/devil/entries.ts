import type { EntryViews } from '../../presentation/text/entries.ts';
import type { DevilReport } from './devil.ts';
import { devilSummary, formatDevil } from './text.ts';

declare module '../../services/journal/journal.ts' {
  interface Bodies {
    devil: DevilReport;
  }
}

export const devilEntries: EntryViews<'devil'> = {
  devil: { summary: devilSummary, text: formatDevil },
};
