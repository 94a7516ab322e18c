export { addWatch } from './command.ts';
export { type JobContext, withJobContext } from './context.ts';
export { expectOutputs, schemaOf } from './outputs.ts';
export { jobsPage, readJobs, undeliveredHtml, watchHtml } from './page.ts';
export { formatWatchReport, watchSummary } from './text.ts';
