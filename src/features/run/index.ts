export { addRun } from './command.ts';
export { runEntries } from './entries.ts';
export { runsTool } from './mcp-tool.ts';
export { type OpenRun, openRuns, runLink, runPage, runsPage } from './page.ts';
export { listRuns, mergeApproved } from './run.ts';
export { offerRun } from './session.ts';
export { addWorker } from './temporal/command.ts';
export { formatRun } from './text/screen.ts';
