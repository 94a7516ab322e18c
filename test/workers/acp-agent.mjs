// An ACP agent that plays the calls in its argument, asks permission for each, and says what the answers were.
import { Readable, Writable } from 'node:stream';
import { agent, methods, ndJsonStream, PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk';

const { calls = [], ending = 'end_turn' } = JSON.parse(process.argv[2]);
const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, name: kind, optionId: kind }));
const sessionId = 'one';

console.log('A banner that is no message');
agent({ name: 'scripted' })
  .onRequest(methods.agent.initialize, () => ({ protocolVersion: PROTOCOL_VERSION }))
  .onRequest(methods.agent.session.new, () => {
    if (ending === 'signed-out') throw RequestError.authRequired();
    return { sessionId };
  })
  .onRequest(methods.agent.session.prompt, async ({ client }) => {
    const tell = (update) => client.notify(methods.client.session.update, { sessionId, update });
    const answers = [];
    for (const [index, { kind, ...rest }] of calls.entries()) {
      const toolCallId = String(index);
      await tell({ sessionUpdate: 'tool_call', toolCallId, kind, title: 'tool', rawInput: {} });
      const request = { sessionId, options, toolCall: { toolCallId, ...rest } };
      answers.push((await client.request(methods.client.session.requestPermission, request)).outcome.optionId);
    }
    for (const answer of answers)
      await tell({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: `${answer};` } });
    if (ending === 'hang') await new Promise(() => {});
    return { stopReason: ending, usage: { inputTokens: 7, outputTokens: 3, totalTokens: 10 } };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
