import { callHook } from '../support/hook.ts';
import { Repo } from '../support/repo.ts';

export const project = () => Repo.create({ 'plan.md': 'One.\n', 'src/a.js': '1\n' });

/** `readback mail`, with the JSON answer's fields beside the exit code. */
export async function mailJson(repo, args, env = {}) {
  const { code, stdout, stderr } = await repo.run(['mail', ...args, '--format', 'json'], { env });
  return { code, stderr, ...(stdout && JSON.parse(stdout)) };
}

/** One conversation of a Claude Code that was started for a seat. Each hook gives the text that the agent was shown. */
export class Seated {
  constructor(repo, seat, session, cwd = repo.root) {
    Object.assign(this, { repo, session, cwd });
    this.env = { READBACK_SEAT: seat, CLAUDE_CODE_SESSION_ID: session };
  }

  static async start(repo, seat, session = `${seat}-1`, source = 'startup') {
    const agent = new Seated(repo, seat, session);
    await agent.hook('SessionStart', { source });
    return agent;
  }

  async hook(name, fields = {}) {
    const payload = { hook_event_name: name, session_id: this.session, cwd: this.cwd, ...fields };
    const options = { env: this.env, ownProcess: this.ownProcess };
    const reply = (await callHook(this.repo, 'claude-code', payload, options)) ?? {};
    return reply.reason ?? reply.hookSpecificOutput?.additionalContext;
  }

  tool(name = 'PostToolUse', fields = {}) {
    return this.hook(name, { tool_name: 'Bash', tool_input: { command: 'ls' }, ...fields });
  }

  mail(...args) {
    return mailJson(this.repo, args, this.env);
  }

  async text(...args) {
    return (await this.repo.run(['mail', ...args], { env: this.env })).stdout;
  }
}
