// A model API on loopback that plays a fixed list of steps, each `{ text }` or `{ tool, input }`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

function anthropicEvents({ text, tool, input }, id) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = tool
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name: tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ];
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function openAiItem({ text, tool, input }, id) {
  if (!tool) return { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] };
  const call = { call_id: `call_${id}`, name: tool };
  return typeof input === 'string'
    ? { ...call, type: 'custom_tool_call', input }
    : { ...call, type: 'function_call', arguments: JSON.stringify(input) };
}

function openAiEvents(step, id) {
  const response = { id: `resp_${id}` };
  return [
    { type: 'response.created', response },
    { type: 'response.output_item.done', output_index: 0, item: openAiItem(step, id) },
    { type: 'response.completed', response },
  ];
}

function googleEvents({ text, tool, input }) {
  const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
  return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }];
}

const APIS = [
  [/\/messages$/, anthropicEvents],
  [/\/responses$/, openAiEvents],
  [/:streamGenerateContent$/, googleEvents],
];

/** `heard` gets the conversation of each request. Past the end of the list, the last step is repeated. */
export async function startModel(steps, isInTerminal = false) {
  const heard = [];
  const server = createServer(async (request, response) => {
    const eventsFor = APIS.find(([path]) => path.test(request.url.split('?')[0]))?.[1];
    if (!eventsFor || request.method !== 'POST') return response.writeHead(404).end('{}');
    const { messages, input, contents, tools, text } = await json(request);
    // In a terminal, agents also ask for titles and the like, with a schema or with no tools.
    const isAside =
      isInTerminal && (text?.format !== undefined || !(tools?.length || input?.some((item) => item.tools)));
    const step = isAside ? { text: 'Aside' } : (steps[heard.length] ?? steps.at(-1));
    if (!isAside) heard.push(messages ?? input ?? contents);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsFor(step, heard.length))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  // The namespace is this session's own, so the port is always free.
  await once(server.listen(Number(process.env.MODEL_PORT), '127.0.0.1'), 'listening');
  return { heard, server };
}
