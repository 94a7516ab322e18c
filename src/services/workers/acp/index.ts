import { dirname } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import type { Stream } from '@agentclientprotocol/sdk';
import type { Worker, WorkerProcess } from '../../../agents/worker/worker-process.ts';
import { messageOf } from '../../../core/errors.ts';
import type { AcpSeat } from '../../../core/seat.ts';
import { inCode } from '../../../core/words.ts';
import { loadLibrary } from '../../../platform/package-files.ts';
import { guardVariables, selfGuardedAmong, unguarded } from './own-guard.ts';
import { answerPermission } from './permission.ts';
import { ToolCalls } from './tool-calls.ts';

type Sdk = typeof import('./acp-sdk.bundle.ts');

/** Not yet in the stable protocol, but agents send it. */
interface WithUsage {
  usage?: { inputTokens?: number; outputTokens?: number } | null;
}

/** One conversation of one turn. The agent uses its own files and terminal, so none are offered. */
async function converse(
  { client, methods, PROTOCOL_VERSION }: Sdk,
  stream: Stream,
  child: WorkerProcess,
  argv: readonly string[],
): Promise<void> {
  const { folder, reportFile, brief } = child.order;
  const calls = new ToolCalls(child);
  const { stopReason, usage } = await client({ name: 'readback' })
    .onNotification(methods.client.session.update, ({ params: { update } }) => {
      if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
        child.sayPiece(update.content.text);
      if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') calls.update(update);
    })
    .onRequest(methods.client.session.requestPermission, ({ params }) =>
      answerPermission(child, calls.update(params.toolCall), params.options),
    )
    .connectWith(stream, async (agent): Promise<WithUsage & { stopReason: string }> => {
      const { agentCapabilities, agentInfo } = await agent.request(methods.agent.initialize, {
        protocolVersion: PROTOCOL_VERSION,
        clientCapabilities: {},
      });
      const takesFolders = agentCapabilities?.sessionCapabilities?.additionalDirectories;
      const { sessionId } = await agent.request(methods.agent.session.new, {
        cwd: folder,
        mcpServers: [],
        ...(takesFolders && { additionalDirectories: [dirname(reportFile)] }),
      });
      const known = selfGuardedAmong([...argv, agentInfo?.name ?? '']);
      if (known && !child.guardLog.hasStarted) {
        child.stop(unguarded(known));
        return { stopReason: 'cancelled' };
      }
      return agent.request(methods.agent.session.prompt, { sessionId, prompt: [{ type: 'text', text: brief }] });
    });
  child.count(usage?.inputTokens, usage?.outputTokens);
  child.stop(stopReason === 'end_turn' ? undefined : `The agent stopped early: ${stopReason}.`);
}

export function acpWorker({ acp: [program = '', ...args] }: AcpSeat): Worker {
  const argv = [program, ...args];
  const limit = selfGuardedAmong(argv) ? '' : ' only where it asks for permission';
  return {
    description: `the ACP agent ${inCode(program)}, with the guard${limit}`,
    program,
    async work(path, child) {
      const sdk = loadLibrary<Sdk>('acp-sdk');
      const input = new PassThrough();
      const output = new TransformStream<Uint8Array, Uint8Array>();
      const writer = output.writable.getWriter();
      const onLine = (line: string): void => {
        if (line.startsWith('{')) writer.write(Buffer.from(`${line}\n`)).catch(() => {});
        else child.say(line);
      };
      const running = child.run([path, ...args], { input, onLine, env: guardVariables(child) });
      let hasEnded = false;
      let isCutOff = false;
      const talk = converse(sdk, sdk.ndJsonStream(Writable.toWeb(input), output.readable), child, argv).catch(
        (error) => {
          isCutOff = hasEnded;
          if (!hasEnded) child.stop(`The agent answered with an error: ${messageOf(error)}${detailsOf(error)}`);
        },
      );
      const result = await running.finally(() => {
        hasEnded = true;
        writer.close().catch(() => {});
      });
      await talk;
      if (isCutOff && result.exitCode === 0)
        child.failure = `It ended before its turn did. Check that the seat starts it as an ACP agent. ${result.tail}`;
      return result;
    },
  };
}

function detailsOf(error: { data?: unknown } | undefined): string {
  return error?.data ? ` ${JSON.stringify(error.data)}` : '';
}
