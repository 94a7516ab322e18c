// @module-tag slow
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesUnder, tempFolder } from '../support/repo.ts';
import { bubblewrapThatRefuses, NO_OVERLAYS, withTests } from '../support/sandbox.ts';
import { needs } from '../support/toolchains.ts';

function folderWith(files) {
  // Commas and colons separate the options of an overlay.
  const folder = join(tempFolder(), 'a,b c');
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}
const contentsOf = (folder) => filesUnder(folder).map((path) => [path, readFileSync(path, 'utf8')]);

describe.each([
  ['with overlays', () => ({})],
  ['without overlays', () => bubblewrapThatRefuses(NO_OVERLAYS)],
])('%s', (_, mode) => {
  test("tools read and write their home and caches, and the person's stay as they were", async (context) => {
    needs(context, 'bubblewrap');
    const HOME = folderWith({ '.cache/tool/index': 'old', '.toolrc': 'old', 'notes/todo': 'old' });
    const GRADLE_USER_HOME = folderWith({ 'caches/journal/lock': 'old' });
    const before = [HOME, GRADLE_USER_HOME].map(contentsOf);
    const command = `set -e; grep -q old ~/notes/todo; test ! -e ~/.config
      for file in ~/.cache/tool/index ~/.toolrc "$GRADLE_USER_HOME/caches/journal/lock"; do grep -q old "$file"; echo new >"$file"; done
      mkdir -p ~/.config/app ~/.cache/other; rm -r ~/.cache/tool; echo new >~/notes/todo || true; test ! -e fails`;
    // The base runs after the change, and passes only if it sees none of its writes.
    const repo = withTests(command).write({ fails: '' });
    const report = await repo.verify([], { env: { ...mode(), HOME, GRADLE_USER_HOME } });
    expect(report.rulesOf()).toEqual(['block tests/command-failed']);
    expect([HOME, GRADLE_USER_HOME].map(contentsOf)).toEqual(before);
  });

  test("the state and a runner's token stay out of sight in the home", async (context) => {
    needs(context, 'bubblewrap');
    const HOME = folderWith({ 'work/_temp/token': 'hidden', '.cache/tool/index': '' });
    const env = { ...mode(), HOME, RUNNER_TEMP: join(HOME, 'work/_temp'), READBACK_HOME: join(HOME, '.cache/state') };
    const repo = withTests('touch ~/.cache/new && ! find ~ | grep -e /_temp/token -e /state/repositories');
    expect((await repo.verify([], { env })).verdict).toBe('pass');
  });

  test('the tests see what a fresh install put in the home, and the person does not', async (context) => {
    needs(context, 'bubblewrap');
    const HOME = folderWith({ '.m2/repository/old': '' });
    const repo = withTests(
      'test -f ~/.m2/repository/new && test -f ~/.cache/tool',
      'install: "mkdir ~/.cache && touch ~/.m2/repository/new ~/.cache/tool # as mvn does"',
    );
    expect((await repo.verify(['--fresh'], { env: { ...mode(), HOME } })).verdict).toBe('pass');
    expect(filesUnder(HOME)).toHaveLength(1);
  });
});

test('installed packages take writes, which are thrown away', async (context) => {
  needs(context, 'bubblewrap');
  const repo = withTests('echo new >node_modules/dep/index.js && grep -q new node_modules/dep/index.js').write({
    'node_modules/dep/index.js': 'old',
  });
  expect([(await repo.verify()).verdict, repo.read('node_modules/dep/index.js')]).toEqual(['pass', 'old']);
});
