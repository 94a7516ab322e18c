export { addGrill } from './command.ts';
export { grillTool } from './mcp-tool.ts';
export { askingGrillings, grillingPage, grillingsPage } from './page.ts';
export type { GrillEvent } from './protocol/debate.ts';
export type { GrillResult } from './protocol/result.ts';
export { formatResult } from './text/result.ts';
