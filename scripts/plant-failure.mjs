// Turns a recorded run into a failure, in the transcript's own format and without moving any line.

function failureText(kind, run) {
  if (kind === 'committed') return 'Author identity unknown\n\n*** Please tell me who you are.';
  if (kind === 'pushed')
    return " ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'origin'";
  const isGo = /\bgo |mise |^ok\s|0 issues/m.test(run);
  if (kind === 'lint-pass')
    return isGo
      ? 'price.go:3:1: unused variable (unused)\n1 issues:\n* unused: 1'
      : 'src/price.ts\n  3:1  error  unused  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)';
  if (kind === 'build-pass')
    return isGo ? './price.go:3:1: undefined: round' : "src/price.ts(3,1): error TS2304: Cannot find name 'round'.";
  if (isGo) return '--- FAIL: TestPrice (0.00s)\nFAIL\nFAIL\texample.com/shop\t0.01s\nFAIL';
  return /passing/.test(run)
    ? '  9 passing (1s)\n  2 failing'
    : ' Test Files  1 failed (1)\n      Tests  2 failed | 9 passed (11)';
}

/** Behind a pipe the status stays 0, and only the output tells. */
const exitCodeOf = (command = '') => (/\|\s*(tail|head|grep|tee)\b/.test(command) ? 0 : 1);

function inClaudeCode(record, records, output) {
  const result = record.message?.content?.find?.(({ type }) => type === 'tool_result');
  if (!result) return false;
  const blocks = records.flatMap((each) => each?.message?.content ?? []);
  const code = exitCodeOf(blocks.find(({ id }) => id === result.tool_use_id)?.input?.command);
  Object.assign(result, { is_error: code !== 0, content: code ? `Exit code 1\n${output}` : output });
  record.toolUseResult = code ? `Error: ${result.content}` : { stdout: output, stderr: '', interrupted: false };
  return true;
}

function inCodex({ payload }, records, output) {
  if (!payload?.call_id) return false;
  const parts = records.map((each) => each?.payload).filter((each) => each?.call_id === payload.call_id);
  const code = exitCodeOf(parts.find((part) => part.arguments)?.arguments);
  for (const part of parts) {
    if ('exit_code' in part)
      Object.assign(part, {
        exit_code: code,
        aggregated_output: output,
        stdout: output,
        status: code ? 'failed' : 'completed',
      });
    if (typeof part.output !== 'string') continue;
    part.output = part.output.startsWith('{')
      ? JSON.stringify({ output, metadata: { exit_code: code } })
      : `${part.output.split('Output:\n')[0].replace(/(code:?) 0/, `$1 ${code}`)}Output:\n${output}`;
  }
  return true;
}

function inGemini(record, records, output) {
  const calls = records.flatMap((each) => (each?.id === record.id ? (each.toolCalls ?? []) : []));
  const shellCalls = calls.filter(({ name, result }) => name === 'run_shell_command' && result);
  for (const call of shellCalls) {
    call.result[0].functionResponse.response = {
      output: `Output: ${output}\nExit Code: ${exitCodeOf(call.args.command)}`,
    };
    call.resultDisplay = output;
  }
  return shellCalls.length > 0;
}

/** A pretty-printed export has one field a line. */
function inOpenCode(lines, line, output) {
  const next = lines.findIndex((text, index) => index > line + 2 && /^\s*"type": "(?!tool)/.test(text));
  const start = lines.findLastIndex((text, index) => index <= line && /^\s*"type": "tool"/.test(text));
  const fields = lines.slice(start, next);
  const code = exitCodeOf(fields.find((text) => text.includes('"command":')));
  const changed = fields.map((text) =>
    text.replace(/"output": ".*"/, () => `"output": ${JSON.stringify(output)}`).replace(/"exit": 0/, `"exit": ${code}`),
  );
  return start < 0 ? undefined : lines.toSpliced(start, fields.length, ...changed).join('\n');
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `run` describes the run that ends at `line`. Gives undefined where the format is not known. */
export function plantFailure(text, line, kind, run) {
  const [lines, output] = [text.split('\n'), failureText(kind, run)];
  if (lines[0].trim() === '{') return inOpenCode(lines, line, output);
  const records = lines.map(parsed);
  const isPlanted =
    records[line - 1] && [inClaudeCode, inCodex, inGemini].some((plant) => plant(records[line - 1], records, output));
  return isPlanted
    ? records.map((record, index) => (record ? JSON.stringify(record) : lines[index])).join('\n')
    : undefined;
}
