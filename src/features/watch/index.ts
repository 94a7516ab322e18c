export { addWatch } from './command.ts';
export { type JobContext, withJobContext } from './context.ts';
export { watchEntries } from './entries.ts';
export { neverRunOf, readJobs, troubleOf } from './jobs.ts';
export { expectOutputs, schemaOf } from './outputs.ts';
export { jobsPage, troubledJobs, undeliveredHtml, watchHtml } from './page.ts';
