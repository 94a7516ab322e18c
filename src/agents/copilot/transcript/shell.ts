import { exited, type Result } from '../../transcripts/commands.ts';
import { readSideFile } from '../../transcripts/files.ts';
import { asNumber, asObject, asString, type Json } from '../../transcripts/json.ts';

const GUIDANCE = /\n\nTool "\w+" succeeded\. Additional guidance from postToolUse hooks:\n[\s\S]*$/;
const ENDED = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/;
const GOES_ON = /\n?<command (?:started in (?:detached )?background )?with shellId: ([^\s>]+)[^\n]*>\s*$/;
const MOVED = /^Output too large to read at once \([^)]*\)\. Saved to: (.+)/;

/** What a tool gave the model, without what hooks added to it. */
export function resultText({ result, error }: Json): string {
  return (asString(asObject(result).content ?? asObject(error).message) ?? '').replace(GUIDANCE, '');
}

/** A call's `success` says only that the shell took the command. `shellId` is set while it goes on. */
export function shellResult(data: Json): Result & { shellId?: string } {
  const text = resultText(data);
  if (data.success !== true) {
    const isDenied = /^(denied|rejected)$/.test(String(asObject(data.error).code));
    return { outcome: isDenied ? 'not-run' : 'unknown', output: text };
  }
  const told = asNumber(asObject(data.shellExecution).exitCode);
  const shellId = told === undefined ? GOES_ON.exec(text)?.[1] : undefined;
  if (shellId !== undefined) return { outcome: 'running', output: text.replace(GOES_ON, ''), shellId };
  const printed = ENDED.exec(text)?.[1];
  const exitCode = told ?? (printed === undefined ? undefined : Number(printed));
  const sideFile = MOVED.exec(text)?.[1];
  const whole = sideFile && readSideFile(sideFile);
  return { ...exited(exitCode, whole ?? text.replace(ENDED, '')), ...(sideFile && !whole && { isEndMissing: true }) };
}
