export { addDrift } from './command.ts';
export { driftPage, drillHtml } from './page.ts';
