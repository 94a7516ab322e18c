export { checkDrillSummary } from './checks-text.ts';
export { addDrill } from './command.ts';
export { drillEntries } from './entries.ts';
export { addSample } from './sample/command.ts';
