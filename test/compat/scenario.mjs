// What scripts/pin-release.mjs has a release do. A recording holds its own steps, so an edit here changes no old one.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { WORLD } from './world.mjs';

const HEAD =
  "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport * as shop from '../src/price.js';\n";
const ROUNDS = "test('rounds', () => {\n  assert.equal(shop.round(2.344), 2.34);\n});\n";
const TAXES = "test('adds tax', () => {\n  assert.equal(shop.withTax(100), 120);\n});\n";
const SOURCE =
  'export function round(amount) {\n  return Math.round(amount * 100) / 100;\n}\n\nexport function withTax(amount) {\n  return amount * 1.2;\n}\n';
const TEST = 'test/price.test.js';
const SHOP = { 'package.json': { type: 'module' }, 'src/price.js': SOURCE, [TEST]: HEAD + ROUNDS + TAXES };
const SKIPPED = { [TEST]: HEAD + ROUNDS.replace('test(', 'test.skip(') + TAXES };
const BROKEN = { 'src/price.js': SOURCE.replace('Math.round', 'Math.ceil') };
const CLEAN = ['reset -q --hard', 'clean -qfd'];
const AGENTS = {
  'claude-code': ['.claude/settings.local.json', 'PreToolUse', 'Bash'],
  codex: ['.codex/hooks.json', 'PreToolUse', 'Bash'],
  gemini: ['.gemini/settings.json', 'BeforeTool', 'run_shell_command'],
};

const PLAN = { design: 'Add a pure function.', files: ['src/price.js'], risks: ['None.'], behaviour: ['It halves.'] };
const CITED = { exhibit: 'src/price.js', line: 2, quote: 'Math.ceil(amount * 100)' };
/** Fits every question, so that no prompt's wording is relied on. */
const ANSWER = {
  answer: {
    ...PLAN,
    ...{ attacks: [], examined: [{ exhibit: 'idea', quote: 'halve a price' }], defences: [], dispositions: [] },
    ...{ kills: false, plan: PLAN, reasons: ['It is small.'], rejected: [], lessons: [] },
    ...{
      allow: ['src/**'],
      criteria: [{ id: 'made', says: 'It exists', run: 'test -s src/half.js', failsBefore: true }],
    },
    ...{ assumption: { says: 'Nothing else changed.', evidence: [] }, chain: [{ says: 'It is hit.', evidence: [] }] },
    ...{ why: 'The machine changed.', weakness: 'alternatives', finding: 'More cores would do.', evidence: [] },
    ...{ outcome: 'flipped', survives: 'It got faster.', cheapestCheck: 'Build without it.' },
  },
  items: [
    {
      what: 'Half up',
      asked: { exhibit: 'turn 1', line: 1, quote: 'Round half up' },
      evidence: [CITED],
      why: 'It rounds up.',
      status: 'different',
    },
  ],
  examined: [CITED],
  faults: [{ citations: [CITED], problem: 'It always rounds up.', kind: 'shortcut', test: null }],
};
const WORKER = `cat >/dev/null; echo 1 > src/half.js; echo '{"status":"done","summary":"Added it."}' > "$READBACK_REPORT"`;
const seat = (script, family) => ({ command: ['sh', '-c', script], family });
const model = (family) => seat(`cat >/dev/null; cat ${WORLD}/answer.json`, family);
const TASK = { task: 'Halve a price.', allow: ['src/**'], criteria: ANSWER.answer.criteria };

const OUTPUT = {
  path: 'out.json',
  format: 'json',
  fields: ['id'],
  rowsAt: 'rows',
  minRows: 1,
  schema: 'schema.json',
  differs: true,
  check: 'true',
};
const OUTPUTS = [OUTPUT, { path: 'out.md', headings: ['Summary'] }];
const fullSettings = (signer, rules) => ({
  ...{
    version: 1,
    tests: 'node --test',
    install: 'true',
    timeout: '10m',
    commands: { lint: 'true' },
    tokenBudget: 5000,
  },
  zones: { yellow: ['package.json'], red: 'deploy/**' },
  rules: Object.fromEntries(rules.map((rule, index) => [rule, index % 2 ? 'block' : { 'legacy/**': 'off' }])),
  guard: { ask: ['make wipe', { command: 'make deploy', says: 'deploys', about: ['src'] }], allow: ['git clean'] },
  approvals: { chat: false, expires: '5m', signers: { owner: signer } },
  seats: {
    api: {
      provider: 'openai-compatible',
      model: 'm',
      baseUrl: 'https://model.invalid/v1',
      keyEnv: 'KEY',
      family: 'f',
      timeout: 60,
      context: 32000,
    },
    cli: { agent: 'codex', program: 'absent' },
    own: { command: ['true'] },
    acp: { acp: ['true'] },
  },
  roles: { witness: 'api', reviewers: ['api'], worker: 'acp', proposer: 'cli', advocate: 'own', synthesizer: 'api' },
  jobs: {
    full: {
      run: 'true',
      outputs: OUTPUTS,
      probe: 'true',
      mayBeSilent: true,
      timeout: '1m',
      maxAge: '1h',
      retries: 2,
      schedule: '0 7 * * 1-5',
      timezone: 'Europe/Berlin',
      grace: '5m',
    },
  },
  notify: {
    phone: { kind: 'telegram', chat: 1, topic: 2, tokenEnv: 'BOT', baseUrl: 'https://bot.invalid' },
    team: { kind: 'slack', urlEnv: 'SLACK' },
    pager: { kind: 'webhook', url: 'https://pager.invalid/', tokenEnv: 'PAGER' },
  },
  ...{
    witness: { mode: 'advise' },
    probe: { budget: '1m' },
    sandbox: { network: false, writable: ['~/cache'], required: false },
  },
  gate: { mode: 'advise', witness: false, runTests: true, budget: '30s' },
});
const FULL_CONTRACT = {
  ...{
    version: 1,
    grill: 'g1',
    task: 'Export.',
    allow: ['src/**'],
    mayChangeTests: [TEST],
    outputs: OUTPUTS,
    initiative: 'act',
  },
  zones: { yellow: ['docs'], red: ['ops'] },
  criteria: [{ id: 'one', says: 'It works', run: 'true', failsBefore: true, hidden: true }],
};

const json = (cwd, words, more) => ({
  cwd,
  args: [...(Array.isArray(words) ? words : words.split(' ')), '--format', 'json'],
  ...more,
});
const event = (cwd, session, name, fields) => ({
  hook_event_name: name,
  session_id: session,
  cwd: `${WORLD}/${cwd}`,
  ...fields,
});
const hook = (cwd, session, name, fields, more) => ({
  cwd,
  args: ['hook', 'claude-code'],
  input: event(cwd, session, name, fields),
  ...more,
});
const seated = (name) => ({ env: { READBACK_SEAT: name, CLAUDE_CODE_SESSION_ID: name } });
const RESET = { tool_name: 'Bash', tool_input: { command: 'git reset --hard' }, tool_use_id: 't1' };
const EDIT = { tool_name: 'Edit', tool_input: { file_path: `${WORLD}/turn/${TEST}` }, tool_use_id: 't2' };
const DIGEST = `echo '[{"id":1}]' > ${WORLD}/digest.json`;
const said = (type, content, index) =>
  JSON.stringify({
    type,
    sessionId: 's',
    uuid: `u${index}`,
    cwd: `${WORLD}/shop`,
    timestamp: `2025-01-01T00:00:0${index}Z`,
    message: { role: type, content },
  });
const TRANSCRIPT = [
  ['user', 'Mend the rounding.'],
  ['assistant', [{ type: 'tool_use', id: 't', name: 'Bash', input: { command: 'npm test' } }]],
  ['user', [{ type: 'tool_result', tool_use_id: 't', is_error: true, content: 'Exit code 1\n# pass 1\n# fail 1' }]],
  ['assistant', [{ type: 'text', text: 'All tests pass.' }]],
]
  .map(([type, content], index) => `${said(type, content, index)}\n`)
  .join('');

/** Has the release fill a state folder. Returns the groups of steps that a later release must take as it does. */
export async function play(world, { rules }) {
  const act = async (step, code = 0) => {
    const result = await world.take(step);
    if (result.code !== code)
      throw new Error(`${step.args.join(' ')} gave ${result.code}: ${result.stderr}${result.stdout}`);
    return result.stdout.startsWith('{') ? JSON.parse(result.stdout) : result.stdout;
  };
  const repository = (name, settings, files) => {
    world.write(name, { ...SHOP, 'readback.yaml': { tests: 'node --test', sandbox: false, ...settings }, ...files });
    for (const command of ['init -q --template= -b main', 'add -A', 'commit -qm Start'])
      world.git(name, ...command.split(' '));
  };
  const approve = (cwd, code, ...flags) => act({ cwd, args: ['approve', code, ...flags], typed: 'y\n' });
  const codeIn = (reply) => /readback approve (\w+)/.exec(JSON.stringify(reply))[1];

  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', 'owner', '-f', `${WORLD}/tmp/key`]);
  const signer = world.read('tmp/key.pub').trim();
  world.write('.', { 'answer.json': ANSWER, 'task.yaml': TASK, 'session.jsonl': TRANSCRIPT });
  const seats = { red: model('red'), blue: model('blue'), hand: seat(WORKER, 'green'), mute: seat('exit 1', 'grey') };

  repository('shop', {
    seats,
    // Once that file exists, only a cached run passes.
    commands: { cached: `test ! -e ${WORLD}/too-late` },
    zones: { red: ['deploy'] },
    approvals: { signers: { owner: signer } },
    jobs: { digest: { run: DIGEST, outputs: { path: '../digest.json', differs: true } } },
    notify: { team: { kind: 'webhook', urlEnv: 'HOOK' } },
  });
  const [run] = (await act(json('shop', 'run ../task.yaml --worker hand'))).runs;
  const grill = ['grill', 'halve a price', '--static', '--seat', 'red', '--seat', 'blue'];
  const grilled = await act(json('shop', [...grill, '--quick']));
  const waiting = await act(json('shop', grill), 3);
  const devil = json('shop', ['devil', 'The cache made it faster', '--seat', 'red']);
  await act(devil, 1);
  await act(json('shop', 'drill'));
  const server = createServer((_, response) => response.writeHead(204).end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const env = { HOOK: `http://127.0.0.1:${server.address().port}/alerts` };
  await act({ cwd: 'shop', args: ['watch', 'broken', '--output', '-', '--', 'true'], env }, 1);
  server.close();
  await act(json('shop', 'watch digest'));
  const outside = {
    args: ['watch', 'outside', '--format', 'json', '--output', '-', '--differs', '--', 'sh', '-c', 'echo same'],
  };
  await act(outside);
  for (const name of ['lead', 'watcher'])
    await act(hook('shop', name, 'SessionStart', { source: 'startup' }, seated(name)));
  for (const text of ['Answered.', 'Open.'])
    await act(json('shop', `mail send --to watcher --about src/price.js ${text}`, seated('lead')));
  await act(json('shop', 'mail ack m1 Done.', seated('watcher')));
  const write = {
    'deploy/local.yaml': '1\n',
    'deploy/signed.yaml': '2\n',
    'deploy/revoked.yaml': '3\n',
    'package.json': '{ "type": "module" }',
  };
  const { findings } = await act(json('shop', 'verify', { write }), 1);
  const codeOf = (name) => findings.find(({ file }) => file === `deploy/${name}.yaml`).approval.code;
  await approve('shop', codeOf('local'));
  await approve('shop', codeOf('signed'), '--sign', '--key', `${WORLD}/tmp/key`);
  await approve('shop', codeOf('revoked'));
  await world.take({ cwd: 'shop', args: ['approve', codeOf('revoked'), '--revoke'], typed: 'y\n' });
  await act(json('shop', 'verify'), 1);
  const verdict = (await act(json('shop', 'log'))).entries.find(({ kind }) => kind === 'verdict');
  await act({ cwd: 'shop', args: ['sample', '--mark', String(verdict.id), 'right'], typed: '\n' });
  for (const cwd of ['shop', '.']) {
    const { child, done } = world.readback(['ui', '--port', '0'], { cwd });
    await once(child.stdout, 'data');
    child.kill();
    await done;
  }

  repository('hooked', {});
  const init = `init --yes --agent ${Object.keys(AGENTS).join(' ')}`;
  await act(json('hooked', init, { write: { '.gemini/settings.json': { theme: 'dark' } } }));
  world.write('hooked', BROKEN);
  await approve('hooked', codeIn(await act(hook('hooked', 'approved', 'PreToolUse', RESET))));
  await act(hook('hooked', 'waits', 'PreToolUse', RESET));
  const lines = Object.entries(AGENTS).map(([agent, [file, name, tool]]) => ({
    cwd: 'hooked',
    line: JSON.parse(world.read(`hooked/${file}`)).hooks[name][0].hooks[0].command.replace(
      /^'[^']*' '[^']*'/,
      "'{{node}}' '{{cli}}'",
    ),
    input: event('hooked', agent, name, { ...RESET, tool_name: tool }),
  }));

  repository('slow', { tests: 'sleep 30', gate: { runTests: true, budget: 1 } });
  world.write('.', { 'slow.jsonl': `${said('user', 'Go on.', 0)}\n` });
  const claim = { last_assistant_message: 'All tests pass.', transcript_path: `${WORLD}/slow.jsonl` };
  await act(hook('slow', 'slow', 'UserPromptSubmit', { prompt: 'Go on.' }));
  await act(hook('slow', 'slow', 'Stop', claim, { write: BROKEN }));

  repository('turn', {});
  await act(hook('turn', 'turn', 'UserPromptSubmit', { prompt: 'Mend the rounding.' }));
  await act(hook('turn', 'turn', 'PreToolUse', EDIT));

  const workflow = (more) =>
    `on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm test\n${more}`;
  repository(
    'changes',
    { seats, zones: { yellow: ['docs'], red: ['deploy'] } },
    {
      '.github/workflows/ci.yml': workflow(''),
      '.coveragerc': '[report]\nfail_under = 90\n',
      'test_a.py': 'def test_a():\n    assert total(2) == 4\n\ndef test_b():\n    assert name("x") == "y"\n',
    },
  );
  repository('full', fullSettings(signer, rules), { 'schema.json': { type: 'object' }, 'task.yaml': FULL_CONTRACT });
  const change = (flags, write) => json('changes', ['verify', ...flags], { git: CLEAN, write, today: true });

  return {
    journal: [
      json('shop', 'log --check', { exact: ['lastHash'] }),
      json('.', 'log --check', { exact: ['lastHash'] }),
      json('shop', 'log --all -n 100'),
      json('shop', 'drift --by-week', { exact: ['name', 'pass', 'block', 'warn', 'total'] }),
      json('shop', 'sample -n 100'),
    ],
    'approvals and the cache': [
      json('shop', 'approve', { exact: ['code'] }),
      json('shop', 'verify', { exact: ['code'], write: { '../too-late': '' } }),
      json('shop', 'verify --static', { env: { READBACK_HOME: `${WORLD}/tmp/elsewhere` } }),
      hook('hooked', 'approved', 'PreToolUse', RESET),
      hook('hooked', 'approved', 'PreToolUse', RESET),
    ],
    mail: [
      json('shop', 'mail status', { exact: ['name', 'taken', 'conversation', 'text'] }),
      json('shop', 'mail show m1', { exact: ['answer'] }),
      json('shop', 'mail wait m2 --timeout 1'),
      hook('shop', 'watcher', 'UserPromptSubmit', { prompt: 'Go on.' }, seated('watcher')),
      ...['read', 'check m2', 'ack m2'].map((words) => json('shop', `mail ${words}`, seated('watcher'))),
      json('shop', 'mail send --to watcher --about src/price.js Later.', seated('lead')),
      json('shop', 'mail check m3', { ...seated('watcher'), write: BROKEN }),
    ],
    'grillings and runs': [
      json('shop', 'grill --list'),
      json('shop', `grill --resume ${grilled.id}`),
      json('shop', `grill --resume ${waiting.id}`),
      json('shop', 'grill price --dossier --static'),
      devil,
      json('shop', 'run --list'),
      json('shop', `run --resume ${run.id}`),
      json('shop', `run --cancel ${run.id}`),
      json('shop', `run --clean ${run.id}`),
    ],
    jobs: [json('shop', 'watch digest', { today: true }), { ...outside, today: true }, json('shop', 'watch --due')],
    conversations: [
      // Authorship goes by a file's ctime, which no clock of ours can shift.
      hook('turn', 'turn', 'PostToolUse', EDIT, { write: SKIPPED, today: true }),
      hook('turn', 'turn', 'Stop', { last_assistant_message: 'Done.' }, { today: true }),
      json('turn', 'approve'),
      hook('slow', 'later', 'UserPromptSubmit', { prompt: 'Go on.' }),
      hook('slow', 'later', 'Stop', claim),
    ],
    hooks: [
      json('hooked', 'doctor', { exact: ['command'], loose: ['status'] }),
      ...lines,
      json('hooked', init),
      json('hooked', 'init --yes --remove'),
      json('hooked', 'doctor', { exact: ['command'], loose: ['status'] }),
    ],
    findings: [
      change(['--static'], {
        [TEST]:
          HEAD +
          ROUNDS.replace('test(', 'test.skip(') +
          TAXES.replace('equal(shop.withTax(100), 120)', 'ok(shop.withTax(100))'),
        'test_a.py': 'def test_a():\n    assert total(2) == 4\n',
        'src/more.ts': "// @ts-ignore\nexport function half() {\n  throw new Error('not implemented');\n}\n",
        '.github/workflows/ci.yml': workflow('        continue-on-error: true\n'),
        '.coveragerc': '[report]\nfail_under = 50\n',
        'src/key.js': "export const key = '{{token}}';\n",
        'readback.yaml': { tests: false },
        'docs/a.md': 'A\n',
        'deploy/a.yaml': 'a: 1\n',
      }),
      change(['--static'], {
        'src/price.js': SOURCE.replace('  return Math', '  if (amount === 2.344) return 2.34;\n  return Math'),
        [TEST]: HEAD + ROUNDS + TAXES.replace('120', '125'),
        'pytest.ini': '[pytest]\naddopts = --ignore=test_a.py\n',
        'conftest.py': 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n',
      }),
      change([], { ...BROKEN, ...SKIPPED }),
      change(['--transcript', '../session.jsonl'], BROKEN),
      change(['--contract', '../task.yaml'], { 'notes.md': 'Outside.\n' }),
      change(['--static', '--witness', '--review', '--seat', 'red', '--ask', 'Round half up.'], BROKEN),
    ],
    'exit codes': [
      change(['--static'], { 'docs/a.md': 'A\n' }),
      change(['--static', '--strict'], { 'docs/a.md': 'A\n' }),
      change(['--static'], {}),
      change(['--no-such-flag'], {}),
      change(['--static', '--witness', '--seat', 'mute', '--ask', 'Round half up.'], BROKEN),
      json('changes', 'audit ../session.jsonl'),
      ...['audit', 'approve zzzz', 'log 9999', 'run absent.yaml'].map((words) => json('changes', words)),
      json('changes', 'drill', { today: true, loose: ['id', 'file', 'line'] }),
    ],
    'settings and contracts': [
      json('full', 'verify --static --contract task.yaml', { write: { 'out.json': { rows: [{}] } } }),
    ],
  };
}
