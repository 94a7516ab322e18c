export { addLog } from './command.ts';
export { journalPage, listedEntry, verdictsPage } from './page.ts';
export { formatEntry } from './text.ts';
