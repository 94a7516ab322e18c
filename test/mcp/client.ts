import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { CLI } from '../support/repo.ts';

/** The official client, on a server for that repository. `call` gives the structured content, or `{ error }`. */
export async function connect(
  repo,
  { env = {}, cwd = repo.root, argv = [process.execPath, CLI, 'mcp'], options = {} } = {},
) {
  const [command, ...args] = argv;
  const transport = new StdioClientTransport({ command, args, cwd, env: { ...repo.env, ...env } });
  const client = new Client({ name: 'test', version: '1' }, options);
  onTestFinished(() => client.close());
  await client.connect(transport);
  // From then on the client holds each result against its tool's schema.
  const { tools } = await client.listTools();
  const call = async (name, given = {}, options?) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: given }, options);
    if (isError) return { error: content[0].text };
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    return structuredContent;
  };
  return { client, transport, tools, call };
}
