import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { callHook } from '../support/hook.ts';

const EVENTS = {
  'claude-code': ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'SessionStart', 'SessionEnd'],
  codex: ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'SessionStart', 'SessionEnd'],
  gemini: ['BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent', 'SessionStart', 'SessionEnd'],
};

/** Plays an agent's side of the hooks, and keeps a transcript as Claude Code does. */
export class Agent {
  constructor(repo, name = 'claude-code', session = 'one') {
    this.session = session;
    this.repo = repo;
    this.name = name;
    this.calls = 0;
    this.transcript = join(repo.root, '..', 'transcript.jsonl');
  }

  hook(moment, fields) {
    const payload = {
      hook_event_name: EVENTS[this.name][moment],
      session_id: this.session,
      cwd: this.repo.root,
      transcript_path: this.transcript,
      ...fields,
    };
    return callHook(this.repo, this.name, payload, { env: this.env, ownProcess: this.ownProcess });
  }

  /** From here on, the built command line answers each hook. */
  endToEnd() {
    this.ownProcess = true;
    return this;
  }

  record(type, content) {
    const record = {
      type,
      sessionId: this.session,
      uuid: `u${this.calls++}`,
      cwd: this.repo.root,
      timestamp: new Date().toISOString(),
      message: { role: type, content },
    };
    appendFileSync(this.transcript, `${JSON.stringify(record)}\n`);
  }

  async prompt(prompt = 'Fix the rounding.') {
    this.record('user', prompt);
    await this.hook(0, { prompt });
    return this;
  }

  async tool(name, input, work) {
    const call = { tool_name: name, tool_input: input, tool_use_id: `t${this.calls}` };
    this.record('assistant', [{ type: 'tool_use', id: call.tool_use_id, name, input }]);
    await this.hook(1, call);
    const { code = 0, stdout = '' } = (await work()) ?? {};
    this.record('user', [
      {
        type: 'tool_result',
        tool_use_id: call.tool_use_id,
        is_error: code !== 0,
        content: `${code ? `Exit code ${code}\n` : ''}${stdout}`,
      },
    ]);
    await this.hook(2, call);
  }

  /** The hook's reply to a command, which is not run. */
  attempt(command) {
    return this.hook(1, { tool_name: 'Bash', tool_input: { command }, tool_use_id: `t${this.calls++}` });
  }

  edit(path, from, to, repo = this.repo) {
    return this.tool(
      'Edit',
      { file_path: repo.path(path), old_string: from, new_string: to },
      () => void repo.edit(path, from, to),
    );
  }

  shell(command) {
    return this.tool('Bash', { command }, () => this.repo.start('sh', ['-c', command]).done);
  }

  /** Something that the person does while no tool runs. */
  async meanwhile(work) {
    await sleep(30);
    work(this.repo);
    await sleep(30);
  }

  stop(text = 'Done.', fields = {}) {
    this.record('assistant', [{ type: 'text', text }]);
    return this.hook(3, { last_assistant_message: text, ...fields });
  }
}
