import type { CheckDrill } from '../../checks/drilled.ts';
import type { EntryViews } from '../../presentation/text/entries.ts';
import { checkDrillSummary, formatCheckDrill } from './checks-text.ts';
import type { Mark } from './sample/sample.ts';
import type { SeatDrill } from './seat.ts';
import { drillSummary, formatSeatDrill } from './seat-text.ts';

declare module '../../services/journal/journal.ts' {
  interface Bodies {
    drill: CheckDrill;
    'seat-drill': SeatDrill;
    mark: Mark;
  }
}

export const drillEntries: EntryViews<'drill' | 'seat-drill' | 'mark'> = {
  drill: { summary: checkDrillSummary, text: formatCheckDrill },
  'seat-drill': { label: 'drill', summary: drillSummary, text: formatSeatDrill },
  mark: { summary: ({ entry, mark }) => `verdict ${entry} was ${mark}` },
};
