import { spawn } from 'node:child_process';
import { onTestFinished, vi } from 'vitest';
import { scriptedSeat } from '../seats/scripted-seat.ts';
import { CLI, Repo } from '../support/repo.ts';

export const IDEA = 'add a local leaderboard';

const FILES = {
  'package.json': JSON.stringify({ name: 'game', type: 'module', scripts: { test: 'node --test' } }),
  'CONSTITUTION.md': '# Constitution\n\n## Rules\n\n- C1: Game logic never touches the DOM or browser storage.\n',
  'src/logic.js': 'export function score(lines) {\n  return lines * 100;\n}\n',
  'src/ui.js':
    "import { score } from './logic.js';\n\nexport const show = (lines) => (document.title = score(lines));\n",
  'test/logic.test.js':
    "import assert from 'node:assert';\nimport test from 'node:test';\nimport { score } from '../src/logic.js';\n\ntest('scores lines', () => assert.equal(score(2), 200));\n",
};

export const WORK = {
  'src/board.js': 'export const top = (scores) => scores.toSorted((a, b) => b - a).slice(0, 10);\n',
};

const FIRST = {
  design: 'Keep the ten best scores in localStorage, written from src/logic.js.',
  files: ['src/logic.js'],
  risks: ['Storage may be full.'],
  behaviour: ['The ten best scores show after a game.'],
};
export const REVISED = {
  ...FIRST,
  design: 'A pure src/board.js ranks the scores, and src/ui.js alone stores them.',
  files: ['src/board.js', 'src/ui.js'],
};

export const BREACH = {
  severity: 'major',
  says: 'The plan puts browser storage into the game logic.',
  citations: [{ exhibit: 'C1', quote: 'never touches the DOM or browser storage' }],
};
export const INVENTED = {
  severity: 'fatal',
  says: 'There is a leaderboard already.',
  citations: [{ exhibit: 'src/logic.js', line: 1, quote: 'export function leaderboard' }],
};
export const NO_ATTACK = { attacks: [], examined: [{ exhibit: 'idea', quote: 'local leaderboard' }] };
export const RANKS = {
  id: 'ranks',
  says: 'The best score comes first',
  run: `node -e "import('./src/board.js').then(({ top }) => process.exit(top([1, 3])[0] === 3 ? 0 : 1))"`,
  failsBefore: true,
};

export const dueIn = (input) =>
  [...(input.split('=== "due"')[1] ?? '').matchAll(/\| ([AP]\d\.\d) \(/g)].map(([, id]) => id);
const isRevised = (input) => input.includes(REVISED.design);

const SCRIPT = {
  propose: (input) => (isRevised(input) ? REVISED : FIRST),
  attack: (input) => (isRevised(input) ? NO_ATTACK : { attacks: [INVENTED, BREACH] }),
  defend: (input) => ({ defences: dueIn(input).map((id) => ({ id, concedes: true, says: 'That is so.' })) }),
  reply: () => ({ says: 'No: logic stays pure.', citations: BREACH.citations }),
  synthesize: (input) => ({
    kills: false,
    plan: REVISED,
    dispositions: dueIn(input).map((id) => ({
      id,
      outcome: isRevised(input) ? 'accepted' : 'revised',
      says: 'Storage moves to the UI.',
    })),
    reasons: ['Ranking can be pure.'],
    rejected: ['Storage in the logic: it breaches C1.'],
    lessons: ['Never persist from the logic layer.'],
  }),
  draft: () => ({ subject: 'Add a leaderboard', allow: ['src/**', 'test/**'], criteria: [RANKS] }),
  scout: () => ({ terms: ['score'], files: [] }),
  try: () => ({ omits: 'The ranking.', edits: [{ path: 'src/board.js', text: 'export const top = (all) => all;' }] }),
};

const OPENINGS = {
  defend: /under attack/,
  reply: /has put the question/,
  propose: /the proposer/,
  attack: /the advocate/,
  synthesize: /the synthesizer/,
  draft: /the drafter/,
  scout: /the scout/,
  try: /the saboteur/,
};

/** A small game with two scripted seats. `calls` lists "seat step" in order. A script may give a whole reply with `lookUps`. */
export async function game(script = {}, settings = {}) {
  const calls: string[] = [];
  const seat = (family) =>
    scriptedSeat(
      async ({ instructions, input }) => {
        const step = Object.keys(OPENINGS).find((name) => OPENINGS[name].test(instructions.slice(0, 70)));
        calls.push(`${family} ${step}`);
        const answer = await (script[step] ?? SCRIPT[step])(input, () => SCRIPT[step](input));
        return answer.lookUps || step === 'scout' ? answer : { answer };
      },
      { family },
    );
  const [red, blue] = [await seat('red'), await seat('blue')];
  const repo = Repo.create({
    ...FILES,
    'readback.yaml': JSON.stringify({ seats: { red: red.settings, blue: blue.settings }, ...settings }),
  });
  const grill = async (...args) => {
    const { code, stdout, stderr } = await repo.run(['grill', ...args, '--format', 'json']);
    return { code, stderr, ...(stdout && JSON.parse(stdout)) };
  };
  /** Starts without a terminal, and gives the answers one call at a time. */
  const relay = async (answers) => {
    let last = await grill(IDEA, '--static');
    for (const answer of answers) last = await grill('--answer', answer);
    return last;
  };
  return { repo, calls, grill, relay, red, blue };
}

/** A real pseudo-terminal, in which a person reads before they type. */
export function terminal(repo, args) {
  const command = ['exec', process.execPath, CLI, ...args].map((word) => `'${word}'`).join(' ');
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    cwd: repo.root,
    env: { ...repo.env, TERM: 'xterm', NO_COLOR: '1' },
  });
  onTestFinished(() => child.kill());
  let screen = '';
  let read = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const done = new Promise((resolve) =>
    child.on('close', (code) => resolve({ code, screen: screen.replace(/\s+/g, ' ') })),
  );
  const sees = (text) =>
    vi.waitFor(
      () => {
        const at = screen.indexOf(text, read);
        if (at < 0) throw new Error(`The screen lacks "${text}":\n${screen}`);
        read = at + text.length;
      },
      { timeout: 30_000, interval: 20 },
    );
  return {
    done,
    sees,
    press: (keys) => child.stdin.write(keys),
    async answer(question, text) {
      await sees(question);
      await sees(/(it|constitution|now|main)\?$/.test(question) ? '[y/N]' : '> ');
      child.stdin.write(`${text}\r`);
    },
  };
}
