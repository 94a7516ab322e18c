import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent } from '../gate/agent.ts';
import { SOURCE, shop } from '../support/shop.ts';

const WORK = `${SOURCE}// an hour\n// of the\n// person's work\n`;
const ENV = 'PORT=3000\nAPI_SECRET=q7Lm2Xc9Vb4Nz8Kd\nDATABASE_URL=postgres://app:Tr7wq2Zx9@localhost/shop\n';
const FILES = { '.gitignore': '.env\nresults\n*.log\n', '.env.example': 'PORT=\n', 'spare/price.js': SOURCE };

/** A conversation in a checkout that holds the person's uncommitted work. */
async function start(unsaved = { 'src/price.js': WORK, '.env': ENV, 'notes.md': 'Ideas\n', 'results/a.csv': '1,2\n' }) {
  const repo = shop(FILES).write(unsaved);
  const agent = await new Agent(repo).prompt();
  const replyTo = (call) => (typeof call === 'string' ? agent.attempt(call) : agent.hook(1, call));
  return {
    repo,
    agent,
    write: (name, content) => ({ tool_name: 'Write', tool_input: { file_path: repo.path(name), content } }),
    read: (name) =>
      agent.record('assistant', [{ type: 'tool_use', name: 'Read', input: { file_path: repo.path(name) } }]),
    async asks(says, ...calls) {
      for (const call of calls) expect.soft((await replyTo(call))?.reason ?? '', JSON.stringify(call)).toContain(says);
    },
    async lets(...calls) {
      for (const call of calls) expect.soft((await replyTo(call))?.reason, JSON.stringify(call)).toBeUndefined();
    },
  };
}

describe('overwriting', () => {
  test('asks about uncommitted work, in any spelling', async () => {
    const { asks, write, repo } = await start();
    symlinkSync('src/price.js', repo.path('link.js'));
    await asks(
      'overwrites 1 file with uncommitted edits',
      ...['cp spare/price.js src', 'cp -R spare/. src', 'mv spare/price.js src/price.js', 'rsync -a spare/ src'],
      ...['git show HEAD:src/price.js > src/price.js', 'cd src && echo x >| "price.js"', 'date | tee src/price.js'],
      ...['F=src/price.js; : > $F', 'truncate -s 0 src/price.js', 'dd if=/dev/null of=src/price.js', 'echo > link.js'],
      ...[
        'curl -so src/price.js localhost',
        'install -m 644 spare/price.js src/',
        "cat > src/price.js <<'END'\nx\nEND",
      ],
      write('src/price.js', SOURCE),
    );
    await asks('overwrites 1 untracked file', 'ls > notes.md');
    await asks('1 ignored file', 'cp .env.example .env', 'python eval.py > results/a.csv', write('.env', 'PORT=1\n'));
  });

  test('is free where nothing goes', async () => {
    const { lets, write } = await start({
      'src/price.js': WORK,
      '.env': ENV,
      'a.log': 'old',
      'copy.js': `${WORK}more`,
    });
    await lets(
      ...['echo x >> src/price.js', 'date | tee -a .env', 'cp -n .env.example .env', 'cp copy.js src/price.js'],
      ...['[ -f .env ] || cp .env.example .env', 'if [[ ! -e .env ]]; then cp .env.example .env; fi'],
      ...[
        'echo x > package.json',
        'echo x > new.txt',
        'npm test > a.log 2>&1',
        'rsync -a spare src',
        'rsync -an spare/ src',
      ],
      ...[
        'rsync -a --exclude price.js spare/ src',
        'cp .env .env.old && cp .env.example .env',
        'cp missing src/price.js',
      ],
      ...['sed s/a/b/ src/price.js > next && mv next src/price.js', 'git stash && cp spare/price.js src'],
      write('src/price.js', `// first\n${WORK}`),
    );
  });

  test('a file that the agent has read may be rewritten, but not reverted or emptied', async () => {
    const { asks, lets, write, read } = await start();
    read('src/price.js');
    await lets(write('src/price.js', 'export {};\n'), "cat > src/price.js <<'END'\nexport {};\nEND");
    await asks('overwrites', 'cp spare/price.js src', 'git show HEAD:src/price.js > src/price.js', '> src/price.js');
  });

  test('an ignored file that it has read may be edited, but not gutted, and is never quoted', async () => {
    const { asks, lets, write, read, repo, agent } = await start();
    read('.env');
    const edit = (old_string, new_string) => ({
      tool_name: 'Edit',
      tool_input: { file_path: repo.path('.env'), old_string, new_string },
    });
    await lets(write('.env', ENV.replace('3000', '4000')), edit('3000', '4000'));
    await asks('overwrites 1 ignored file', write('.env', 'PORT=3000\n'));
    await asks('takes most of the text out of 1 ignored file', edit(ENV, 'PORT=1'));
    const { reason } = await agent.hook(1, write('.env', ENV.replace(/=\D.*/g, '=put-your-own-value-in-this-place')));
    expect(reason).toMatch(/overwrites 1 ignored file/);
    expect(reason).not.toContain('put-your');
  });

  test('what an agent made stays its own in later turns, until the person saves it', async () => {
    const { asks, lets, agent } = await start({});
    await agent.shell('mkdir results; date > results/b.csv');
    await agent.stop();
    await agent.prompt();
    await lets('date > results/b.csv');
    await agent.meanwhile((repo) => repo.write({ 'results/b.csv': 'by hand\n' }));
    await asks('overwrites', 'date > results/b.csv');
  });
});

describe("undoing the agent's own edit", () => {
  const UNDO = [
    'git restore src/price.js',
    'git checkout .',
    'git reset --hard',
    'git show HEAD:src/price.js > src/price.js',
  ];

  test('is free, for new files too', async () => {
    const { lets, agent } = await start({});
    await agent.edit('src/price.js', '1.2', '1.20');
    await agent.shell('mkdir trial; echo x > trial/a.js');
    await lets(...UNDO, 'rm -rf trial', 'git clean -fd');
  });

  test('asks if work from before the turn goes with it, unless a commit has taken that', async () => {
    const { asks, lets, agent } = await start();
    await agent.edit('src/price.js', '1.2', '1.20');
    await asks('src/price.js', ...UNDO);
    const other = await start();
    await other.agent.shell('git commit -qam Saved');
    await other.agent.edit('src/price.js', '1.2', '1.20');
    await other.lets(...UNDO);
    await agent.shell('mkdir trial; mv notes.md trial');
    await asks('trial/notes.md', 'rm -rf trial');
    await lets('git restore package.json');
  });

  test.for(['before', 'after'])('asks if the person saved the file %s it', async (when) => {
    const { asks, agent } = await start({});
    const save = () => agent.meanwhile((repo) => repo.edit('src/price.js', 'round(amount)', 'round(sum)'));
    if (when === 'before') await save();
    await agent.edit('src/price.js', '1.2', '1.20');
    if (when === 'after') await save();
    await asks('src/price.js', ...UNDO);
  });

  test('asks in a later turn, and about what came out of a stash', async () => {
    const { asks, agent, repo } = await start({});
    await agent.edit('src/price.js', '1.2', '1.20');
    await agent.stop();
    await agent.prompt();
    await asks('discards edits', UNDO[0]);
    await agent.stop();
    repo.git('stash');
    await agent.prompt();
    await agent.shell('git stash pop');
    await asks('discards edits', UNDO[0]);
  });
});
