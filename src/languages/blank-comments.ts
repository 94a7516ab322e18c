import { posix } from 'node:path';
import { once } from '../core/once.ts';
import { loadLibrary } from '../platform/package-files.ts';
import type * as Highlighter from './highlighter.bundle.ts';
import { modelSource } from './index.ts';
import { findKinds, kindOf, parts, spanOf } from './language.ts';
import { languageOf } from './language-of.ts';
import { blankSpans } from './model/source-text.ts';
import { parse } from './parser.ts';

/** File types that the highlighter does not know by name, each with one whose comments are written alike. */
const LIKE: Record<string, string> = {
  vue: 'xml',
  svelte: 'xml',
  astro: 'xml',
  htm: 'xml',
  csproj: 'xml',
  mdx: 'markdown',
  tf: 'php',
  tfvars: 'php',
  hcl: 'php',
  zig: 'c',
  sol: 'c',
  mod: 'go',
  prisma: 'c',
  sass: 'scss',
  pyi: 'python',
  cfg: 'ini',
  conf: 'ini',
  example: 'ini',
  editorconfig: 'ini',
  npmrc: 'ini',
  gitignore: 'ini',
  dockerignore: 'ini',
  gitattributes: 'ini',
  gemfile: 'ruby',
  rakefile: 'ruby',
  justfile: 'makefile',
  bats: 'bash',
  fish: 'bash',
};

const highlighter = once(() => {
  const { all, createLowlight } = loadLibrary<typeof Highlighter>('highlighter');
  return createLowlight(all);
});

type Token = ReturnType<ReturnType<typeof highlighter>['highlight']>['children'][number];

const spaces = (text: string): string => text.replace(/[^\n]/g, ' ');

function blanked(token: Token, isComment: boolean): string {
  if (token.type === 'text') return isComment ? spaces(token.value) : token.value;
  if (token.type !== 'element') return '';
  const starts = String(token.properties.className).split(',').includes('hljs-comment');
  return token.children.map((child) => blanked(child, isComment || starts)).join('');
}

function grammarOf(path: string, text: string): string | undefined {
  const name = posix.basename(path).toLowerCase();
  const interpreter = /^#!.*?\b(python|node|ruby|perl|\w*sh)[\d.]*\b/.exec(text)?.[1]?.replace('node', 'js');
  const guesses = [name === 'cmakelists.txt' ? 'cmake' : name.split('.').at(-1), interpreter, name.split('.')[0]];
  return guesses.map((guess = '') => LIKE[guess] ?? guess).find((guess) => highlighter().registered(guess));
}

/** A string that stands alone is Python's other kind of comment. */
function withoutDocstrings(code: string): string {
  const alone = findKinds(parse('python', code), 'expression_statement').filter((statement) =>
    parts(statement).every((part) => /^(concatenated_)?string$/.test(kindOf(part))),
  );
  return blankSpans(
    code,
    alone.map((statement) => spanOf(statement)),
  );
}

/** Every line keeps its number. Undefined for a kind of file whose comments Readback cannot tell. */
export async function blankComments(path: string, text: string): Promise<string | undefined> {
  const code = (await modelSource(path, text, false))?.code;
  if (code !== undefined) return languageOf(path) === 'python' ? withoutDocstrings(code) : code;
  const grammar = grammarOf(path, text);
  if (grammar === undefined) return undefined;
  // The highlighter takes these for prose.
  if (/^(md|markdown)$/.test(grammar)) return text.replace(/<!--[\s\S]*?-->/g, spaces);
  const tokens = highlighter().highlight(grammar, text).children;
  return tokens.map((token) => blanked(token, false)).join('');
}
