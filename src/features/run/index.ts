export { addRun } from './command.ts';
export { runsTool } from './mcp-tool.ts';
export { openRuns, runLink, runPage, runsPage } from './page.ts';
export type { Merge, RunEvent, RunSpec } from './protocol/run.ts';
export { listRuns } from './run.ts';
export { addWorker } from './temporal/command.ts';
export { formatRun } from './text/screen.ts';
