import { posix } from 'node:path';

interface Wrapper {
  /** Options that take the next word as their value. */
  valued?: RegExp;
  /** How many words stand between the options and the command. */
  operands?: number;
}

const NPX: Wrapper = { valued: /^(-p|--package|-w|--workspace|--filter)$/ };
const PYTHON_RUN: Wrapper = {
  valued:
    /^(-[pnew]|--(with[\w-]*|python|(only-|no-)?group|extra|from|project|directory|package|env-file|name|environment))$/,
};

const WRAPPERS = new Map<string, Wrapper>([
  ...['command', 'exec', 'nohup', 'time', 'cross-env', 'bundle exec', 'stdbuf'].map((name) => [name, {}] as const),
  ...['builtin', 'setsid', 'unbuffer', 'doas', 'busybox', 'shx', 'caffeinate'].map((name) => [name, {}] as const),
  ...['rtk', 'rtk proxy', 'rtk test', 'rtk err', 'rtk summary', 'corepack'].map((name) => [name, {}] as const),
  ...['npx', 'pnpx', 'bunx', 'bun x', 'npm exec', 'pnpm exec', 'pnpm dlx', 'yarn exec', 'yarn dlx'].map(
    (name) => [name, NPX] as const,
  ),
  ...['uv', 'poetry', 'pipenv', 'pdm', 'hatch', 'rye', 'pixi', 'conda', 'pipx'].map(
    (name) => [`${name} run`, PYTHON_RUN] as const,
  ),
  ['uvx', PYTHON_RUN],
  ['env', { valued: /^(-[uC]|--unset|--chdir)$/ }],
  ['sudo', { valued: /^(-[ugCDhp]|--(user|group|chdir))$/ }],
  ['nice', { valued: /^-n$/ }],
  ['dotenv', { valued: /^-[ev]$/ }],
  ['xargs', { valued: /^-[ILnPsdaEJ]$/ }],
  ['xvfb-run', { valued: /^-[nsef]$/ }],
  ['timeout', { valued: /^(-[sk]|--signal|--kill-after)$/, operands: 1 }],
  ['rustup run', { operands: 1 }],
]);

export const SHELLS = /^(ba|z|da|k)?sh$/;

/** `./node_modules/.bin/jest` and `jest.cmd` are both `jest`. */
export function programOf(words: readonly string[]): string {
  return posix.basename(words[0] ?? '').replace(/\.(exe|cmd|bat)$/, '');
}

function inside(words: string[]): { wrapper: string; words: string[] } | undefined {
  const program = programOf(words);
  if (/^(python[\d.]*|py)$/.test(program)) {
    const module = words.findIndex((word, index) => word === '-m' || (index > 0 && word.endsWith('.py')));
    return words[module] === '-m' ? { wrapper: program, words: words.slice(module + 1) } : undefined;
  }
  if (program === 'coverage' && words[1] === 'run' && words.includes('-m'))
    return { wrapper: 'coverage run', words: words.slice(words.indexOf('-m') + 1) };
  if (program === 'command' && /^-[vV]$/.test(words[1] ?? '')) return undefined;
  const name = WRAPPERS.has(`${program} ${words[1]}`) ? `${program} ${words[1]}` : program;
  const wrapper = WRAPPERS.get(name);
  if (!wrapper) return undefined;
  let at = name.split(' ').length;
  while (/^-|^\w+=/.test(words[at] ?? '')) at += wrapper.valued?.test(words[at] ?? '') ? 2 : 1;
  return { wrapper: name, words: words.slice(at + (wrapper.operands ?? 0)) };
}

/** The command that does the work, and the programs that only start it. */
export function unwrap(allWords: string[]): { words: string[]; wrappers: string[] } {
  const wrappers: string[] = [];
  let words = allWords;
  for (let inner = inside(words); inner?.words.length; inner = inside(words)) {
    wrappers.push(inner.wrapper);
    words = inner.words;
  }
  return { words, wrappers };
}

/** The script that `bash -c` or `eval` is given. */
export function inlineScript(words: readonly string[]): string | undefined {
  if (words[0] === 'eval') return words.slice(1).join(' ');
  const option = SHELLS.test(programOf(words)) ? words.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word)) : -1;
  return option > 0 ? words[option + 1] : undefined;
}
