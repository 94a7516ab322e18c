export { addVerify } from './command.ts';
export { verifyTool } from './mcp-tool.ts';
export { verify } from './verify.ts';
