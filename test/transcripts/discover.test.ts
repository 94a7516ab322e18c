import { createHash } from 'node:crypto';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { findTranscripts } from '../../src/agents/transcripts/discover.ts';
import { claudeTranscript, codexTranscript, folderWith, geminiTranscript } from '../support/transcripts.ts';

const STEPS = [{ user: 'go' }];
const day = (number: number) => Date.UTC(2026, 0, number);
const claude = (cwd: string, start = day(1)) => claudeTranscript(STEPS, { cwd, start });
const codex = (cwd: string, start = day(1), meta = {}) => codexTranscript(STEPS, { cwd, start, meta });
const gemini = (start = day(1), header = {}) => geminiTranscript(STEPS, { start, header });

async function found(home: string, roots: string[], env: NodeJS.ProcessEnv = { HOME: home }) {
  return (await findTranscripts(roots, env)).map((file) => relative(home, file));
}

test('finds the main sessions in and below the roots, oldest first', async () => {
  const wanted = {
    '.codex/archived_sessions/rollout-a.jsonl': codex('/a/shop/api', day(1)),
    '.claude/projects/-a-shop/one.jsonl': claude('/a/shop', day(2)),
    '.gemini/tmp/shop/chats/session-a.jsonl': gemini(day(3)),
    '.claude/projects/-a-shop-2/below.jsonl': claude('/a/shop/2', day(4)),
    '.codex/sessions/2026/01/05/rollout-b.jsonl': codex('/b/work tree', day(5)),
    '.gemini/tmp/tree/chats/session-b.jsonl': gemini(day(6)),
  };
  const home = folderWith({
    ...wanted,
    '.claude/projects/-a-shop-2/beside.jsonl': claude('/a/shop-2'),
    '.claude/projects/-a-shop/agent-k.jsonl': claude('/a/shop'),
    '.claude/projects/-a-shop/one/subagents/agent-k.jsonl': claude('/a/shop'),
    '.claude/projects/-a-shop/empty.jsonl': '',
    '.codex/sessions/2026/01/05/rollout-c.jsonl': codex('/a/shop-2'),
    '.codex/sessions/2026/01/05/rollout-d.jsonl': codex('/a/shop', day(1), { source: { subagent: 'review' } }),
    '.gemini/projects.json': JSON.stringify({ projects: { '/b/work tree': 'tree' } }),
    '.gemini/tmp/shop/.project_root': '/a/shop',
    '.gemini/tmp/shop/chats/session-a.json': gemini(day(3)),
    '.gemini/tmp/shop/chats/session-k.jsonl': gemini(day(1), { kind: 'subagent' }),
    '.gemini/tmp/shop-2/.project_root': '/a/shop-2',
    '.gemini/tmp/shop-2/chats/session-c.jsonl': gemini(),
  });
  expect(await found(home, ['/a/shop/', '/b/work tree'])).toEqual(Object.keys(wanted));
});

test("honours each agent's own variable, and looks nowhere without a home", async () => {
  const home = folderWith({
    '.claude/projects/-a/ignored.jsonl': claude('/a'),
    'c/projects/-a/one.jsonl': claude('/a'),
    'x/sessions/rollout-a.jsonl': codex('/a'),
    'g/.gemini/tmp/a/.project_root': '/a',
    'g/.gemini/tmp/a/chats/session-a.jsonl': gemini(),
  });
  const env = {
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, 'c'),
    CODEX_HOME: join(home, 'x'),
    GEMINI_CLI_HOME: join(home, 'g'),
  };
  expect((await found(home, ['/a'], env)).map((file) => file[0])).toEqual(['c', 'g', 'x']);
  expect(await found(home, ['/a'], {})).toEqual([]);
});

test('finds an older Gemini CLI session by the hash of its folder', async () => {
  const root = folderWith({ 'api/file': '' });
  const projectHash = createHash('sha256').update(join(root, 'api')).digest('hex');
  const file = `.gemini/tmp/${projectHash}/chats/session-a.json`;
  const home = folderWith({
    [file]: JSON.stringify({ sessionId: 's', projectHash, messages: [] }, null, 2),
    '.gemini/tmp/other/chats/session-b.jsonl': gemini(),
  });
  expect(await found(home, [root])).toEqual([file]);
});
