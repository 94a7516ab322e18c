export { checkDrillSummary, formatCheckDrill } from './checks-text.ts';
export { addDrill } from './command.ts';
export { addSample } from './sample/command.ts';
export type { Mark } from './sample/sample.ts';
export type { SeatDrill } from './seat.ts';
export { drillSummary, formatSeatDrill } from './seat-text.ts';
