import type { PermissionOption, RequestPermissionResponse, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { runForReply } from '../../../agents/model/program.ts';
import type { WorkerProcess } from '../../../agents/worker/worker-process.ts';
import { commandLinePath } from '../../../platform/package-files.ts';
import { deedOf } from './tool-calls.ts';

const GUARD_SECONDS = 30;

/** The guard lies above this layer, so it is asked as an agent would ask it. The hook records a denial itself. */
async function passesGuard(child: WorkerProcess, tool_name: string, tool_input: object): Promise<boolean> {
  const { folder, signal } = child.order;
  const call = { hook_event_name: 'PreToolUse', session_id: child.id, cwd: folder, tool_name, tool_input };
  const { text, trouble } = await runForReply({
    argv: [process.execPath, commandLinePath, 'hook', 'claude-code'],
    folder,
    env: { ...child.env, READBACK_RELAY: '1' },
    input: JSON.stringify(call),
    timeoutSeconds: GUARD_SECONDS,
    signal,
  });
  if (trouble) child.tell('denied', `A step was not run, since the guard ${trouble.reason}.`);
  return !trouble && (!text || JSON.parse(text).hookSpecificOutput?.permissionDecision !== 'deny');
}

/** Never "always": the agent would stop asking. */
export async function answerPermission(
  child: WorkerProcess,
  call: ToolCallUpdate,
  options: PermissionOption[],
): Promise<RequestPermissionResponse> {
  const { command, workFolder, paths } = deedOf(call);
  let isAllowed = !command || (await passesGuard(child, 'Bash', { command, workdir: workFolder }));
  // An approval is bound to the whole edit.
  const edit = { kind: call.kind, edits: call.content ?? call.rawInput };
  for (const file_path of paths) isAllowed &&= await passesGuard(child, 'Edit', { file_path, ...edit });
  const option = options.find(({ kind }) => kind === (isAllowed ? 'allow_once' : 'reject_once'));
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}
