// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's own.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findHazards, stepsOf } from '../../src/features/guard/rules/index.ts';
import { matchesPattern } from '../../src/features/guard/rules/patterns.ts';
import { Guarded } from './local-support.ts';

const context = {
  env: { HOME: '/home/u', OUT: 'out' },
  root: '/p',
  guard: { ask: [], allow: [] },
  redZones: [],
  stateHome: '/s',
};
const steps = (command) => stepsOf({ command, cwd: '/p' }, context);
const last = (command) => steps(command).at(-1);

test.each([
  ['x ~/a "~/b" $HOME ${OUT}/c "$PWD" \'$OUT\' \\$OUT', ['/home/u/a', '~/b', '/home/u', 'out/c', '/p', '$OUT', '$OUT']],
  ['A="a b"; x $A "$A" ${B:-c} ${A:+d} $C', ['a', 'b', 'a b', 'c', 'd', '$C']],
  ['x {a,b{1..2}}/c "{d,e}"', ['a/c', 'b1/c', 'b2/c', '{d,e}']],
  ['A=(a "b c"); x "${A[@]}"', ['a', 'b c']],
  ['(A=1); A=2 y; echo | A=3; x $A', ['$A']],
  ['f() { x "$2" "$@"; }; f a b', ['b', 'a', 'b']],
  ['bash -c \'x "$1"\' _ a', ['a']],
  ['x "$(pwd)/a" $(git rev-parse --show-toplevel) $(dirname /a/b) `echo c`', ['/p/a', '/p', '/a', 'c']],
  ['printf "%s\\n" a b | xargs x', ['a', 'b']],
  ['echo a | xargs -I% x %/b', ['a/b']],
])('the words of %s', (command, words) => {
  expect(last(command).words).toEqual(['x', ...words]);
});

test.each([
  ['cd a && cd ../b; x', '/p/b'],
  ['(cd a); cd b | cat; bash -c "cd c"; x', '/p'],
  ['cd; x', '/home/u'],
  ['cd a; cd -; pushd b; popd; x', '/p'],
  ['eval "cd a"; env -C b x', '/p/a/b'],
  ['cd "$WHERE"; cd a; x', undefined],
  ['cd "$WHERE"; cd /a; x', '/a'],
])('the folder of %s', (command, cwd) => {
  expect(last(command).cwd).toBe(cwd);
});

test.each([
  ['x <<EOF\n$OUT\nEOF', 'out\n'],
  ["x <<'EOF'\n$OUT\nEOF", '$OUT\n'],
  ['x <<< "a b"', 'a b'],
  ['echo a b | sudo x', 'a b'],
  ['cat <<EOF | x\na\nEOF', 'a\n'],
  ['echo a | sort | x', undefined],
  ['echo a | y; x', undefined],
])('the input of %s', (command, input) => {
  expect(last(command).input).toBe(input);
});

test('a step has the variables that the line gives it', () => {
  expect(last('export A=1; B=2 y; C=3 env D=4 x').env).toMatchObject({
    A: '1',
    B: undefined,
    C: '3',
    D: '4',
    OUT: 'out',
  });
});

test('a command is found however it is started, and prose is data', async () => {
  const guarded = new Guarded();
  guarded.repo.write({ 'src/a.js': 'edited' });
  await guarded.asks(
    'discards edits in 1 file',
    'ls && (true; git reset --hard) || true',
    'echo "$(git reset --hard)"',
    'cat <<EOF\n$(git reset --hard)\nEOF',
    'if true; then "git" re\\set --hard; fi',
    'undo() { git reset "$1"; }; undo --hard',
    'for mode in --soft --hard; do git reset $mode; done',
    'sudo -u me env A=1 timeout 5 /usr/bin/git -c a.b=c --no-pager reset --hard',
    'bash -lc "cd src && git reset --hard"',
    "eval 'git reset --hard'",
    'sh <<EOF\ngit reset --hard\nEOF',
    'echo "git reset --hard" | bash',
    'echo --hard | xargs git reset',
    'G=git; $G reset --hard',
    "trap 'git reset --hard' EXIT",
    'cd /; git -C "$OLDPWD" reset --hard',
    'cd missing; git reset --hard',
  );
  await guarded.lets(
    'git commit -m "Do not git reset --hard; rm -rf src"',
    'git commit -m "$(cat <<\'EOF\'\nUndo with git restore .\n`rm -rf src`\nEOF\n)"',
    "cat > notes.md <<'EOF'\ngit reset --hard\nEOF",
    'grep -rn "git reset --hard" . # rm -rf src',
    'undo() { git reset --hard; }',
    'echo "git reset --hard" | bash script.sh',
  );
});

test.each([
  ['./deploy.sh', 'bash deploy.sh prod', true],
  ['sh scripts/x.sh', './scripts/x.sh', true],
  ['x.sh', '/p/scripts/x.sh', true],
  ['make deploy*', 'sudo make deploy-prod', true],
  ['tool * --prod', 'tool a b --prod --now', true],
  ['npx tool reset', 'tool reset', true],
  ['make deploy', 'make deploy-docs', false],
  ['tool * --prod', 'tool a --production', false],
  ['x.sh', 'cat x.sh', false],
  ['', 'x', false],
])('pattern %s against %s', (pattern, command, matches) => {
  expect(matchesPattern(pattern, last(command))).toBe(matches);
});

test('any text is read without a fault, and explosive lines stay small', () => {
  const pieces = [
    ...'rm -rf git push reset --hard find -exec -delete xargs -I {} cd sh -c eval for in do done cp readback.yaml'.split(
      ' ',
    ),
    ...'; | && ( ) { } $( ` " \' \\ $X ${ * ~ < > << = f() {a,b} -- + :'.split(' '),
  ];
  const lines = fc.array(fc.constantFrom(...pieces, '\n'), { maxLength: 14 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(lines, (command) => Array.isArray(findHazards({ command, cwd: '/p' }, context))),
    { seed: 5, numRuns: 3000 },
  );
  const loops = `${'for i in 1 2 3 4 5 6 7 8 9; do '.repeat(9)}x${'; done'.repeat(9)}`;
  expect(steps(loops).length).toBeLessThan(6000);
  expect(last(`x ${'{a,b}'.repeat(40)}`).words.length).toBeLessThan(300);
  expect(last(`A=aa; ${'A=$A$A; '.repeat(60)}x $A`).words).toEqual(['x', '$A']);
});
