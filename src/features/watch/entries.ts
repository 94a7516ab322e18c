import type { EntryViews } from '../../presentation/text/entries.ts';
import type { JobRecord, WatchReport } from '../../services/settings/job.ts';
import type { StartRecord } from './record.ts';
import { formatWatchReport, watchSummary } from './text.ts';

declare module '../../services/journal/journal.ts' {
  interface Bodies {
    job: JobRecord;
    'watch-start': StartRecord;
    watch: WatchReport;
  }
}

export const watchEntries: EntryViews<'job' | 'watch-start' | 'watch'> = {
  job: {
    summary: ({ loosened, isDismissed }, name) =>
      loosened.join('; ') || `${name} was ${isDismissed ? 'dismissed' : 'defined'}`,
  },
  'watch-start': { label: 'watch', isMinor: true, summary: (_, name) => `${name} began` },
  watch: { summary: watchSummary, text: formatWatchReport },
};
