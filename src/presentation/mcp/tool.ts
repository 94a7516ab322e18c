import type { McpServer, ServerContext, ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { messageOf } from '../../core/errors.ts';
import { plain } from '../text/terminal.ts';

/** A client that gives up after a silence hears this often that the work goes on. */
const HEARTBEAT_MS = 10_000;

interface Call {
  /** The folder that the server was started for. */
  cwd: string;
  signal: AbortSignal;
  onProgress(message: string): void;
}

interface Definition<Input extends z.ZodRawShape, Output extends z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  annotations: Required<Omit<ToolAnnotations, 'title'>>;
  input: Input;
  /** Only the fields that it names are handed out. */
  output: Output;
  run(input: z.output<z.ZodObject<Input>>, call: Call): Promise<z.input<z.ZodObject<Output>>>;
}

export type Tool = (server: McpServer, cwd: string) => void;

async function withProgress<T>({ mcpReq }: ServerContext, work: (tell: Call['onProgress']) => Promise<T>): Promise<T> {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return work(() => {});
  let [progress, message] = [0, 'Working'];
  const notify = (): void =>
    void mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } })
      // The client has left, and the signal says so.
      .catch(() => {});
  const heartbeat = setInterval(notify, HEARTBEAT_MS);
  try {
    return await work((text) => {
      message = plain(text);
      notify();
    });
  } finally {
    clearInterval(heartbeat);
  }
}

/** Some clients show a model only the text and some only the structured content, so both hold the same. */
export function defineTool<Input extends z.ZodRawShape, Output extends z.ZodRawShape>({
  name,
  input,
  output,
  run,
  ...described
}: Definition<Input, Output>): Tool {
  const inputSchema: z.ZodObject = z.strictObject(input);
  const outputSchema: z.ZodObject = z.object(output);
  return (server, cwd) =>
    server.registerTool(name, { ...described, inputSchema, outputSchema }, async (given, context) => {
      try {
        const { signal } = context.mcpReq;
        const result = await withProgress(context, (onProgress) =>
          run(given as Parameters<typeof run>[0], { cwd, signal, onProgress }),
        );
        const structuredContent = outputSchema.parse(result);
        return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
      } catch (error) {
        return { content: [{ type: 'text', text: messageOf(error).split('\n').map(plain).join('\n') }], isError: true };
      }
    });
}
