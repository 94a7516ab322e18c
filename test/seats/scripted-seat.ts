import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server on loopback for the length of one test. `respond(raw, response, request)`; returns its address. */
export async function serve(respond) {
  const server = createServer(async (request, response) => respond(await text(request), response, request));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as { port: number }).port}`;
}

/**
 * An OpenAI-compatible model. `answer({ instructions, input })` gives an object, which is sent as JSON, or a string.
 * `settings` goes under `seats:` in readback.yaml, with `extra` such as `{ family: 'qwen' }`.
 */
export async function scriptedSeat(answer, extra = {}) {
  const requests: { instructions: string; input: string; raw: string }[] = [];
  const url = await serve(async (raw, response) => {
    const [instructions, input] = JSON.parse(raw).messages.map(({ content }) => content);
    requests.push({ instructions, input, raw });
    try {
      const given = await answer({ instructions, input });
      const content = typeof given === 'string' ? given : JSON.stringify(given);
      const usage = { prompt_tokens: Math.ceil(raw.length / 4), completion_tokens: Math.ceil(content.length / 4) };
      const chunk = { choices: [{ delta: { content }, finish_reason: 'stop' }], usage };
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(chunk)}\n\n`);
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: { message: `The script threw: ${error}` } }));
    }
  });
  const settings = { provider: 'openai-compatible' as const, model: 'scripted', baseUrl: `${url}/v1`, ...extra };
  return { settings, requests };
}
