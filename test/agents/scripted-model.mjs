// A model API on loopback that plays a fixed list of steps, each `{ text }` or `{ tool, input }`.
// A text may have an `ending`: `cut` or `refused`. `{ status }` is an HTTP error.
// `<report>` in a step stands for the report file that a run's brief names.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as textOf } from 'node:stream/consumers';

function anthropicEvents({ text, tool, input, ending }, id) {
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
    {
      type: 'message_delta',
      delta: { stop_reason: { cut: 'max_tokens', refused: 'refusal' }[ending] ?? (tool ? 'tool_use' : 'end_turn') },
      usage,
    },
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
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  const response = { id: `resp_${id}`, created_at: 1, model: 'scripted', usage };
  const item = openAiItem(step, id);
  const reason = { cut: 'max_output_tokens', refused: 'content_filter' }[step.ending];
  const growth = [
    { type: 'response.output_item.added', output_index: 0, item: { ...item, content: [] } },
    { type: 'response.output_text.delta', output_index: 0, item_id: item.id, delta: step.text },
  ];
  return [
    { type: 'response.created', response },
    ...(step.tool ? [] : growth),
    { type: 'response.output_item.done', output_index: 0, item },
    reason
      ? { type: 'response.incomplete', response: { ...response, incomplete_details: { reason } } }
      : { type: 'response.completed', response: { ...response, output: [item] } },
  ];
}

function googleEvents({ text, tool, input, ending }) {
  const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
  const finishReason = { cut: 'MAX_TOKENS', refused: 'SAFETY' }[ending] ?? 'STOP';
  const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
  return [{ candidates: [{ content: { role: 'model', parts }, finishReason }], usageMetadata }];
}

function chatEvents({ text, tool, input, ending }, id) {
  const call = {
    index: 0,
    id: `call_${id}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  };
  const said = ending === 'refused' ? { refusal: text } : { content: text };
  const delta = { role: 'assistant', ...(tool ? { tool_calls: [call] } : said) };
  const finish_reason = ending === 'cut' ? 'length' : tool ? 'tool_calls' : 'stop';
  return [{ choices: [{ index: 0, delta, finish_reason }], usage: { prompt_tokens: 1, completion_tokens: 1 } }];
}

function withReportFile(step, request) {
  const file = () => /JSON to (\S+\.json)/.exec(request)[1];
  return JSON.parse(JSON.stringify(step).replaceAll('<report>', file));
}

const APIS = [
  [/\/messages$/, anthropicEvents],
  [/\/responses$/, openAiEvents],
  [/:streamGenerateContent$/, googleEvents],
  [/\/chat\/completions$/, chatEvents],
];

/** `heard` gets the conversation of each request, and `requests` all of it. The last step is repeated past the end. */
export async function startModel(steps, isInTerminal = false) {
  const heard = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await textOf(request);
    requests.push({ url: request.url, headers: request.headers, raw });
    const eventsFor = APIS.find(([path]) => path.test(request.url.split('?')[0]))?.[1];
    if (!eventsFor || request.method !== 'POST') return response.writeHead(404).end('{}');
    const { messages, input, contents, tools, text } = JSON.parse(raw);
    // In a terminal, agents also ask for titles and the like, with a schema or with no tools.
    const isAside =
      isInTerminal && (text?.format !== undefined || !(tools?.length || input?.some((item) => item.tools)));
    const step = isAside ? { text: 'Aside' } : (steps[heard.length] ?? steps.at(-1));
    if (!isAside) heard.push(messages ?? input ?? contents);
    if (step.status) {
      const error = { type: 'scripted', code: step.status, status: 'SCRIPTED', message: step.text ?? 'Scripted error' };
      return response.writeHead(step.status, step.headers).end(JSON.stringify({ type: 'error', error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsFor(withReportFile(step, raw), heard.length))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  // A port is given only inside a namespace of its own, where it is always free.
  await once(server.listen(Number(process.env.MODEL_PORT ?? 0), '127.0.0.1'), 'listening');
  return { heard, requests, server };
}
