export { addDevil } from './command.ts';
export { devilEntries } from './entries.ts';
export { devilTool } from './mcp-tool.ts';
