export { addGrill } from './command.ts';
export { grillEntries } from './entries.ts';
export { grillTool } from './mcp-tool.ts';
export { grillingPage, grillingsPage, waitingGrillings } from './page.ts';
