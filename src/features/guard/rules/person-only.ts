import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Arguments } from '../../../platform/shell/arguments.ts';
import { textsOf } from '../../../platform/shell/carriers.ts';
import { programOf } from '../../../platform/shell/wrappers.ts';
import { hazard } from './loss.ts';
import type { GuardRule, Step } from './rule.ts';

const DEEDS = {
  approve: 'approve a request',
  hook: 'send Readback an event as if it came from the agent',
  init: "change Readback's settings and hooks",
  run: 'control a run',
  sign: 'sign an approval',
  type: 'type an approval code into a terminal',
} as const;
type Deed = keyof typeof DEEDS;

const OWN_PROGRAM = /(^|\/)(readback(@[^/]*|\.cmd)?|cli\.cjs)$/;
const LAUNCHERS = /^(node(js)?|bun|deno|tsx|npm|pnpm|yarn|corepack|volta|mise|script|faketty|winpty|watch|ssh)$/;
/** These are given a command as text, which they run or type. */
const DRIVERS = /^(expect|tmux|screen|socat|ssh|watch|osascript|xdotool)$/;
const OPENS_TERMINAL = /\b(pty|pexpect)\b/;
const IN_TEXT = /(?:\breadback(?:@[\w.-]+)?|\bcli\.cjs) (?=([^\n;&|]{1,300}))/g;
const CODE = /^(approve\s+)?[2-9][a-z0-9]{3,}$/i;

function deedOf(words: readonly string[]): Deed | undefined {
  const operands = words.filter(
    (word, at) => !word.startsWith('-') && !/^(-C|--format|--key)$/.test(words[at - 1] ?? ''),
  );
  const [command, code] = operands;
  if (words.includes('--help') || words.includes('-h')) return undefined;
  if (command === 'init') return words.includes('--dry-run') ? undefined : command;
  return command === 'hook' || command === 'run' || (command === 'approve' && code !== undefined) ? command : undefined;
}

function deedInText({ words, input = '' }: Step): Deed | undefined {
  const [program, text] = [programOf(words), `${words.join(' ')}\n${input}`];
  if (!DRIVERS.test(program) && !(/^(python[\d.]*|node)$/.test(program) && OPENS_TERMINAL.test(text))) return undefined;
  const plain = text.replace(/\\[rn]|\b(Enter|C-m)\b/g, '\n').replace(/["',[\](){} ]+/g, ' ');
  return [...plain.matchAll(IN_TEXT)].map(([, rest = '']) => deedOf(rest.trim().split(' '))).find(Boolean);
}

function typesCode({ words, fields }: Step): boolean {
  const program = programOf(words);
  const at = words.findIndex((word) => /^(send(-keys)?|set-buffer|setb|stuff)$/.test(word));
  if ((program !== 'tmux' && program !== 'screen') || at < 0) return false;
  const keys = textsOf(new Arguments(fields.slice(at + 1), '-t -N -b -c').operands);
  const typed = keys.slice(0, keys.includes(';') ? keys.indexOf(';') : undefined);
  const text = typed.map((key) => (/^(Enter|C-[mj])$/.test(key) ? '\n' : key === 'Space' ? ' ' : key)).join('');
  return text.split(/[\r\n]|\\(?:[rn]|01[25])|\^M/).some((line) => CODE.test(line.trim().replace(/^approve/i, '$& ')));
}

function signs({ words, fields }: Step): boolean {
  if (programOf(words) !== 'ssh-keygen') return false;
  const args = new Arguments(fields.slice(1), '-Y -n -f');
  return args.values('-Y')[0]?.text === 'sign' && args.values('-n').some(({ text }) => text.startsWith('readback'));
}

/** Other packages have a `dist/cli.cjs` too. */
function isAnotherPackage(script: string): boolean {
  const manifest = [dirname(script), dirname(dirname(script))]
    .map((folder) => join(folder, 'package.json'))
    .find(existsSync);
  return manifest !== undefined && !/"name":\s*"readback"/.test(readFileSync(manifest, 'utf8'));
}

export const personOnly: GuardRule = (step, { env }) => {
  const { words, cwd = '/' } = step;
  const at = words
    .slice(0, LAUNCHERS.test(programOf(words)) ? undefined : 1)
    .findIndex((word) => OWN_PROGRAM.test(word));
  const own = at < 0 ? undefined : deedOf(words.slice(at + 1));
  const deed = own ?? deedInText(step) ?? (typesCode(step) ? 'type' : signs(step) ? 'sign' : undefined);
  if (!deed || (deed === 'run' && !env.READBACK_RUN)) return [];
  const script = own && words[at]?.endsWith('cli.cjs') ? resolve(cwd, words[at]) : undefined;
  return [
    hazard({ rule: 'guard/person-only', may: DEEDS[deed], isPersonOnly: true }, async () =>
      script && isAnotherPackage(script)
        ? undefined
        : { says: DEEDS[deed].replace(' ', 's '), details: [], state: null, about: [] },
    ),
  ];
};
