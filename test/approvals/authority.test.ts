import { expect, test } from 'vitest';
import { denied, RESET } from './support.ts';

const schedule = (agent, prompt) =>
  agent.hook(1, { tool_name: 'CronCreate', tool_input: { cron: '* * * * *', prompt } });

test('a denial has both the current form and the older one', async () => {
  const { reply } = await denied();
  const { reason } = reply;
  expect(reply).toMatchObject({
    decision: 'block',
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
  });
});

test("a skill's inline command is guarded", async () => {
  const { agent } = await denied();
  const inSkill = (command) =>
    agent.hook(1, { hook_event_name: 'PreSkillShellCommand', tool_name: 'Bash', tool_input: { command } });
  expect((await inSkill(RESET)).decision).toBe('block');
  expect(await inSkill('git status')).toBeUndefined();
});

test('an agent cannot schedule a code, and one that it has scheduled approves nothing', async () => {
  const { agent, code, say } = await denied();
  expect((await schedule(agent, code)).reason).toContain('only a person may send an approval code');
  await agent.stop('Waiting.', { session_crons: [{ prompt: code }] });
  expect((await say(code)).systemMessage).toContain('the agent scheduled this message itself');
  expect((await agent.attempt(RESET)).decision).toBe('block');
});

test("what an agent schedules or another sends does not use up the person's answer", async () => {
  const { agent, code, say } = await denied();
  expect(await schedule(agent, 'Look at the build.')).toBeUndefined();
  await say('Look at the build.');
  await say(`<teammate-message from="lead">${code}</teammate-message>`);
  expect((await agent.attempt(RESET)).decision).toBe('block');
  await say(code);
  expect(await agent.attempt(RESET)).toBeUndefined();
});

test('a message that holds a waiting code and more is answered, and the code still works', async () => {
  const { agent, code, say } = await denied();
  expect((await say(`ok ${code}`)).systemMessage).toContain(
    `${code} is not approved: the message says more than the code`,
  );
  await say(code);
  expect(await agent.attempt(RESET)).toBeUndefined();
  expect(await say(`thanks for ${code}, now fix 7f3k`)).toBeUndefined();
});
