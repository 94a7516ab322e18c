export { addDevil } from './command.ts';
export type { DevilReport } from './devil.ts';
export { devilTool } from './mcp-tool.ts';
export { devilSummary, formatDevil } from './text.ts';
