import { once } from '../core/once.ts';
import { csharp } from './csharp/syntax.ts';
import { go } from './go/syntax.ts';
import { java } from './java/syntax.ts';
import { javascript } from './javascript/syntax.ts';
import { kotlin } from './kotlin/syntax.ts';
import {
  anyKind,
  field,
  fieldText,
  findKinds,
  kindOf,
  type Language,
  type MarkNode,
  type Node,
  spanOf,
  type TestNode,
} from './language.ts';
import { languageOf } from './language-of.ts';
import { lower } from './lower.ts';
import type { Code } from './model/code.ts';
import type { Declaration, Mark, SourceModel, Span, TestCase } from './model/source-model.ts';
import { blankSpans, isWithin, tokensOf } from './model/source-text.ts';
import { parse, parseAside } from './parser.ts';
import { php } from './php/syntax.ts';
import { python } from './python/syntax.ts';
import { ruby } from './ruby/syntax.ts';
import { rust } from './rust/syntax.ts';
import { findSuppressions } from './suppressions.ts';
import { swift } from './swift/syntax.ts';

const languages: readonly Language[] = [javascript, python, go, rust, java, csharp, kotlin, php, ruby, swift];

interface Syntax {
  language: Language;
  root: Node;
  comments: Span[];
  /** The text with its comments blanked. */
  code: string;
  errorLine?: number;
  /** By where each starts. */
  tests(): Map<number, { test: TestNode; span: Span }>;
  functions(): Map<number, { node: Node; span: Span }>;
  bindings(): Map<number, { node: Node; span: Span }>;
}

/** A syntax tree is many times the size of its text, so models keep none, and only the latest few stay. */
const MOST_TREES = 24;
const recent: { path: string; text: string; syntax: Syntax }[] = [];

function byStart<T extends { span: Span }>(items: T[]): Map<number, T> {
  return new Map(items.sort((a, b) => a.span.start - b.span.start).map((item) => [item.span.start, item]));
}

const parsable = (language: Language, text: string): string => language.parsable?.(text) ?? text;

function syntaxOf(language: Language, path: string, text: string, parsed?: Node): Syntax {
  const known = recent.find((entry) => entry.path === path && entry.text === text);
  if (known) return known.syntax;
  const root = parsed ?? parse(language.grammar(path), parsable(language, text));
  const found = findKinds(root, 'ERROR', ...language.commentKinds);
  const error = found.find((node) => kindOf(node) === 'ERROR');
  const comments = (error ? found.filter((node) => kindOf(node) !== 'ERROR') : found).map((node) => spanOf(node));
  const placed = (kinds: string[]): ReturnType<Syntax['functions']> =>
    byStart(findKinds(root, ...kinds).map((node) => ({ node, span: spanOf(node) })));
  const syntax: Syntax = {
    language,
    root,
    comments,
    code: blankSpans(text, comments),
    errorLine: error && spanOf(error).line,
    tests: once(() =>
      byStart(
        language
          .findTests(root, path, text)
          .map((test) => ({ test, span: spanOf(test.prelude?.[0] ?? test.node, test.node) })),
      ),
    ),
    functions: once(() => placed(language.functionKinds)),
    bindings: once(() => placed(language.bindingKinds)),
  };
  if (recent.push({ path, text, syntax }) > MOST_TREES) recent.shift();
  return syntax;
}

const toMark = ({ node, ...mark }: MarkNode): Mark => ({ ...mark, ...spanOf(node) });

function findTestCases({ language, root, code, tests }: Syntax, text: string): TestCase[] {
  const fileMarks = language.findFileMarks?.(root, text).map(toMark) ?? [];
  const enclosing: { name: string; span: Span; marks: Mark[] }[] = [];
  return [...tests().values()].flatMap(({ test, span }) => {
    while (enclosing.length > 0 && !isWithin(span, enclosing.at(-1)?.span)) enclosing.pop();
    const marks = [...(enclosing.at(-1)?.marks ?? fileMarks), ...(test.marks?.map(toMark) ?? [])];
    enclosing.push({ name: test.name, span, marks });
    if (test.isSuite) return [];
    const body = test.body && spanOf(test.body);
    const [start, end] = body ? [body.start, body.end] : [0, 0];
    const tokens = once(() => tokensOf(code.slice(start, end)));
    return {
      ...span,
      title: enclosing.map(({ name }) => name),
      marks,
      get tokens() {
        return tokens();
      },
    };
  });
}

function nameOf(node: Node | null, language: Language): string | undefined {
  if (language.nameOf) return node ? language.nameOf(node) : undefined;
  // `exports.parse = …` declares `parse`.
  const name = (fieldText(node, 'name') || fieldText(node, 'left') || fieldText(node, 'key')).split('.').at(-1) ?? '';
  return /^[#$\p{L}_][$\p{L}\p{N}_]*[?!]?$/u.test(name) ? name : undefined;
}

function findDeclarations({ root, language }: Syntax): Declaration[] {
  const isLocal = { inside: { ...anyKind(language.functionKinds), stopBy: 'end' as const } };
  return root.findAll({ rule: { ...anyKind(language.declarationKinds), not: isLocal } }).flatMap((node) => {
    const name = nameOf(node, language);
    return name ? { ...spanOf(node), name } : [];
  });
}

function findFunctions(syntax: Syntax): Declaration[] {
  return [...syntax.functions().values()].flatMap(({ node, span }) => {
    const { language } = syntax;
    const name =
      (language.nameOf || field(node, 'body')) && (nameOf(node, language) ?? nameOf(node.parent(), language));
    return name ? { ...span, name } : [];
  });
}

function findBindings({ bindings, functions, language }: Syntax, tests: readonly TestCase[]): SourceModel['bindings'] {
  const scopes = [...functions().values()].map(({ span }) => span);
  const [around, open]: [Span[], Span[]] = [[], []];
  let [nextScope, nextTest] = [0, 0];
  return [...bindings().values()].flatMap(({ node, span }) => {
    for (let test = tests[nextTest]; test && test.start <= span.start; test = tests[++nextTest]) around.push(test);
    for (let scope = scopes[nextScope]; scope && scope.start < span.start; scope = scopes[++nextScope])
      open.push(scope);
    for (const spans of [around, open]) while (spans.length > 0 && !isWithin(span, spans.at(-1))) spans.pop();
    const name = around.length === 0 && (nameOf(node, language) ?? /^\w+/.exec(node.text())?.[0]);
    return name ? { ...span, name, scope: open.at(-1) } : [];
  });
}

function findInlineTests({ language, root }: Syntax): Span[] {
  const spans = (language.findInlineTests?.(root) ?? []).map((nodes) => spanOf(nodes[0] as Node, nodes.at(-1)));
  const outermost: Span[] = [];
  for (const span of spans) if (!isWithin(span, outermost.at(-1))) outermost.push(span);
  return outermost;
}

const languageFor = (path: string): Language | undefined => languages.find(({ id }) => id === languageOf(path));

export const grammarOf = (path: string): string | undefined => languageFor(path)?.grammar(path);

/** Undefined for a language that Readback does not parse. Each part is worked out when it is first read. */
export async function modelSource(path: string, text: string, isTestFile: boolean): Promise<SourceModel | undefined> {
  const language = languageFor(path);
  if (!language) return undefined;
  const syntax = (): Syntax => syntaxOf(language, path, text);
  const root = await parseAside(language.grammar(path), parsable(language, text));
  const { comments, code, errorLine } = syntaxOf(language, path, text, root);
  const inlineTests =
    isTestFile || !language.findInlineTests || !/#\[[^\]]*(test|quickcheck)/.test(code)
      ? []
      : findInlineTests(syntax());
  const tests = once(() => (isTestFile || inlineTests.length > 0 ? findTestCases(syntax(), text) : []));
  const declarations = once(() =>
    isTestFile ? [] : findDeclarations(syntax()).filter((found) => !inlineTests.some((span) => isWithin(found, span))),
  );
  const functions = once(() => findFunctions(syntax()));
  const bindings = once(() => findBindings(syntax(), tests()));
  const suppressions = once(() => findSuppressions(text, code, comments));
  const imports = once(() => findKinds(syntax().root, ...language.importKinds).map((node) => spanOf(node)));
  return {
    language: language.id,
    code,
    comments,
    inlineTests,
    syntaxErrorLine: errorLine,
    get tests() {
      return tests();
    },
    get declarations() {
      return declarations();
    },
    get functions() {
      return functions();
    },
    get bindings() {
      return bindings();
    },
    get suppressions() {
      return suppressions();
    },
    get imports() {
      return imports();
    },
    bodyOf: (test) => lowerNode(syntax(), syntax().tests().get(test.start)?.test.body),
    wholeOf: (test) => lowerNode(syntax(), syntax().tests().get(test.start)?.test.node),
    valueFor: (binding) => {
      const code = lowerNode(syntax(), syntax().bindings().get(binding.start)?.node);
      return code?.text.includes('=') ? code.parts.at(-1) : undefined;
    },
    definitionOf: (declared) => lowerNode(syntax(), syntax().functions().get(declared.start)?.node),
    statementAt: (offset) =>
      lowerNode(
        syntax(),
        syntax()
          .root.namedChildren()
          .find((node) => spanOf(node).end > offset),
      ),
  };
}

function lowerNode(syntax: Syntax, node: Node | null | undefined): Code | undefined {
  return node ? lower(node, syntax) : undefined;
}
