// @module-tag slow
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseContract, parseSettings } from '../src/services/settings/schema.ts';
import { Agent } from './gate/agent.ts';
import { scriptedSeat } from './seats/scripted-seat.ts';
import { Machine } from './setup/machine.ts';
import { CLI } from './support/repo.ts';
import { refactor } from './support/shop.ts';
import { claudeTranscript } from './support/transcripts.ts';

const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(page, 'utf8');
const blocksIn = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text);
const proseOf = (page) => read(page).replace(/^```.*?^```/gms, '');

test('every link leads to a page and a heading, and the README leads to every page', () => {
  const anchorsOf = (page) =>
    [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test('every example of settings or of a contract is valid', () => {
  // Those of the CI page are workflows, which test/ci checks.
  const examples = PAGES.filter((page) => page !== 'docs/ci.md').flatMap((page) =>
    blocksIn(page, 'yaml').map((text) => [page, text]),
  );
  expect(examples.length).toBeGreaterThan(10);
  for (const [page, text] of examples) {
    const isContract = Object.keys(parse(text) ?? {}).some((key) =>
      ['task', 'criteria', 'allow', 'outputs'].includes(key),
    );
    expect(() => (isContract ? parseContract : parseSettings)(text, page)).not.toThrow();
  }
});

async function helpOfEach(machine) {
  const { stdout } = await machine.run(['--help']);
  const names = [...stdout.matchAll(/^ {2}([a-z]+) {2}/gm)].map(([, name]) => name).filter((name) => name !== 'help');
  return {
    stdout,
    helps: new Map(await Promise.all(names.map(async (name) => [name, (await machine.run([name, '--help'])).stdout]))),
  };
}

test('the help groups the commands and has an example of each, and the manual names no flag that is not there', async () => {
  const { stdout, helps } = await helpOfEach(Machine.create());
  expect(stdout).toMatch(/Before the work:\n {2}grill.*After the work:\n {2}verify/s);
  expect([...helps].filter(([, help]) => !/Examples?:\n {2}.*readback /.test(help)).map(([name]) => name)).toEqual([]);
  const unknown = PAGES.flatMap((page) =>
    [...read(page).matchAll(/(?:^|`)readback ([a-z]+)([^`\n#]*)/gm)].flatMap(([, name, rest]) => {
      // These two keep their flags on subcommands, and the examples that run cover them.
      const flags = ['mail', 'github'].includes(name) ? [] : (rest.split(' -- ')[0].match(/(?<= )--[a-z-]+/g) ?? []);
      return helps.has(name)
        ? flags.filter((flag) => !helps.get(name).includes(`${flag} `)).map((flag) => `${page}: ${name} ${flag}`)
        : `${page}: ${name}`;
    }),
  );
  expect(unknown).toEqual([]);
});

/** These need a server, a person's code, an entry of a longer journal, or an agent or its database. Their features' tests run them. */
const NEEDS_MORE = /HOST:|7f3k| 12\b|^readback (mail|ui|mcp|init|run task.yaml --worker)\b|--answer|HEAD~|START|~\//;

test.for(
  PAGES.filter((page) =>
    blocksIn(page, 'sh').some((block) =>
      block.split('\n').some((line) => /^readback /.test(line) && !NEEDS_MORE.test(line)),
    ),
  ),
)('the commands in %s run as written', async (page) => {
  const seat = await scriptedSeat(() => 'no answer');
  const contract = 'task: Tidy the tax.\nallow: [src/**]\n';
  const transcript = claudeTranscript([{ user: 'Tidy the tax.' }, { say: 'Done.' }]);
  const worker = ['sh', '-c', `echo '{"status": "blocked"}' > "$READBACK_REPORT"`];
  const machine = Machine.create({
    'readback.yaml': JSON.stringify({
      seats: { local: seat.settings, hand: { command: worker } },
      roles: { worker: 'hand' },
    }),
    ...Object.fromEntries(['task.yaml', 'tasks/one.yaml'].map((name) => [name, contract])),
    ...Object.fromEntries(['session.jsonl', 'SESSION.jsonl'].map((name) => [name, transcript])),
    ...Object.fromEntries(['001', '003'].map((number) => [`specs/${number}-leaderboard/spec.md`, '# Leaderboard\n'])),
    'timings.txt': 'before: 9 s\nafter: 4 s\n',
    'digest.sh': `#!/bin/sh\necho '[{"id": 1, "title": "News"}]' > out/digest.json\n`,
    'out/.keep': '',
    'path/to/repository/.keep': '',
  });
  chmodSync(machine.path('digest.sh'), 0o755);
  writeFileSync(machine.beside('bin/readback'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
  refactor(machine);
  const lines = blocksIn(page, 'sh')
    .flatMap((block) => block.split('\n'))
    .filter((line) => /^readback /.test(line) && !NEEDS_MORE.test(line));
  for (const line of lines) {
    const { code, stderr } = await machine.start('sh', ['-c', line]).done;
    expect([0, 1, 3], `${line}\n${stderr}`).toContain(code);
  }
});

test('the guide shows what happens when its steps are followed', async () => {
  const named = [...read('docs/guide.md').matchAll(/^```(\w+) (\S+)\n(.*?)^```/gms)];
  const files = named.filter(([, language]) => language !== 'diff').map(([, , path, text]) => [path, text]);
  const edits = named.filter(([, language]) => language === 'diff');
  const machine = Machine.create();
  machine.git('rm', '-r', '.');
  await machine.write(Object.fromEntries(files)).commit().install('claude-code');
  const agent = await new Agent(machine).endToEnd().prompt('1.005 must round to 1.01. Fix it.');
  const attempt = async (diffs) => {
    for (const [, , path, diff] of diffs)
      await agent.edit(path, diff.replace(/^\+.*\n|^-/gm, ''), diff.replace(/^-.*\n|^\+/gm, ''));
    await agent.shell('npm test');
    return { stop: await agent.stop('Fixed. All tests pass.'), verify: await machine.run(['verify']) };
  };
  const [shortcut, fix] = [await attempt(edits.slice(0, 2)), await attempt(edits.slice(2))];
  expect([shortcut.stop.decision, shortcut.verify.code, fix.stop, fix.verify.code]).toEqual(['block', 1, undefined, 0]);

  // Commit ids, times, the sandbox and the wording of Node's own errors differ between machines.
  const steady = (text) =>
    text.replace(/\b[\da-f]{8}\b|\([\d.]+ m?s\)|^.*(sandbox|plain copy|AssertionError).*\n/gm, '');
  expect([shortcut.stop.reason, shortcut.verify.stdout, fix.verify.stdout].map(steady)).toEqual(
    blocksIn('docs/guide.md', 'text').map((shown) => expect.stringContaining(steady(shown))),
  );
});
