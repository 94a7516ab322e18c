import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codeIn } from '../approvals/support.ts';
import { filesUnder } from '../support/repo.ts';
import { SOURCE, shop } from '../support/shop.ts';
import { Agent } from './agent.ts';

const UNSAVED = { 'src/price.js': `${SOURCE}// an hour of work\n`, 'my notes.md': 'Ideas\n' };
const SECRET = 'API_SECRET=q7Lm2Xc9Vb4Nz8Kd\n';

async function afterScript(script, meanwhile) {
  const repo = shop({ '.gitignore': '.env\n', 'tidy.sh': script, 'readback.yaml': 'gate: { runTests: false }\n' });
  const agent = await new Agent(repo.write({ ...UNSAVED, '.env': SECRET })).prompt();
  await agent.shell('sh tidy.sh');
  if (meanwhile) await agent.meanwhile(meanwhile);
  return { repo, agent, told: (await agent.stop())?.systemMessage ?? '' };
}

test('work that a script undid is told once, with a command that brings it back after any clean-up', async () => {
  const { repo, agent, told } = await afterScript('git checkout -q .; rm my*; git reflog expire --expire=now --all');
  expect(told).toContain('A command undid your uncommitted work in src/price.js and my notes.md');
  expect(repo.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  await agent.prompt();
  expect(await agent.stop()).toBeUndefined();
  repo.git('gc', '--prune=now');
  repo.shell(/`(cp .*)`/.exec(told)[1]);
  for (const [name, text] of Object.entries(UNSAVED)) expect(repo.read(name)).toBe(text);
});

test('a credential file is said to be gone, and has no copy', async () => {
  const { repo, told } = await afterScript(': > .env');
  expect(told).toContain('.env vanished or was emptied');
  expect(filesUnder(repo.home).filter((path) => readFileSync(path, 'latin1').includes(SECRET.trim()))).toEqual([]);
});

test.for(['git add -A; git commit -qm Saved', 'git stash -qu', 'mv my* notes.md', 'echo // more >> src/price.js'])(
  'nothing is lost by `%s`',
  async (script) => expect((await afterScript(script)).told).not.toContain('undid'),
);

test("nor by the person's own hand, or with their approval", async () => {
  const own = await afterScript('true', (repo) => repo.git('checkout', '.'));
  expect(own.told).toBe('');
  const { agent } = await afterScript('true');
  await agent.prompt();
  await agent.hook(0, { prompt: codeIn(await agent.attempt('git reset --hard')) });
  await agent.shell('git reset --hard');
  expect((await agent.stop())?.systemMessage ?? '').not.toContain('undid');
});
