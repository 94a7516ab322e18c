import { languageOf, roleOf } from '../../core/file-roles.ts';
import type { Declaration, SourceModel, Span, TestCase } from '../../core/source-model.ts';
import { blankSpans, isWithin, tokensOf } from '../../core/source-text.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { javascript } from './javascript.ts';
import { anyKind, field, findKinds, type Language, type Node, type TestNode } from './language.ts';
import { parse } from './parser.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

const languages: readonly Language[] = [javascript, python, go, rust, java];

function spanOf(first: Node, last: Node = first): Span {
  const { start, end } = first.range();
  const finish = last === first ? end : last.range().end;
  return { start: start.index, end: finish.index, line: start.line + 1, endLine: finish.line + 1 };
}

function toTestCases(found: TestNode[], code: string): TestCase[] {
  const placed = found
    .map((test) => ({ test, span: spanOf(test.prelude?.[0] ?? test.node, test.node) }))
    .sort((a, b) => a.span.start - b.span.start);
  const enclosing: typeof placed = [];
  return placed.flatMap((entry) => {
    while (enclosing.length > 0 && !isWithin(entry.span, enclosing.at(-1)?.span)) enclosing.pop();
    enclosing.push(entry);
    if (entry.test.isSuite) return [];
    const body = entry.test.body && spanOf(entry.test.body);
    return {
      ...entry.span,
      title: enclosing.map(({ test }) => test.name),
      tokens: body ? tokensOf(code.slice(body.start, body.end)) : [],
    };
  });
}

function findDeclarations(root: Node, { declarationKinds, functionKinds }: Language): Declaration[] {
  const rule = { ...anyKind(declarationKinds), not: { inside: { ...anyKind(functionKinds), stopBy: 'end' as const } } };
  return root.findAll({ rule }).flatMap((node) => {
    // `exports.parse = …` declares `parse`.
    const name = (field(node, 'name') ?? field(node, 'left') ?? field(node, 'key'))?.text().split('.').at(-1) ?? '';
    return /^[#$\p{L}_][$\p{L}\p{N}_]*$/u.test(name) ? { ...spanOf(node), name } : [];
  });
}

function outermost(spans: Span[]): Span[] {
  return spans.filter((span) => !spans.some((other) => other !== span && isWithin(span, other)));
}

/** Undefined for a language that Readback does not parse. */
export function modelSource(path: string, text: string): SourceModel | undefined {
  const language = languages.find(({ id }) => id === languageOf(path));
  if (!language) return undefined;
  const root = parse(language.grammar(path), text);
  const isTestFile = roleOf(path) === 'test';
  const comments = findKinds(root, ...language.commentKinds).map((node) => spanOf(node));
  const inlineTests = isTestFile
    ? []
    : outermost((language.findInlineTests?.(root) ?? []).map((nodes) => spanOf(nodes[0] as Node, nodes.at(-1))));
  const error = root.find({ rule: { kind: 'ERROR' } });
  return {
    language: language.id,
    tests:
      isTestFile || inlineTests.length > 0
        ? toTestCases(language.findTests(root, path), blankSpans(text, comments))
        : [],
    declarations: isTestFile
      ? []
      : findDeclarations(root, language).filter((found) => !inlineTests.some((span) => isWithin(found, span))),
    imports: findKinds(root, ...language.importKinds).map((node) => spanOf(node)),
    comments,
    inlineTests,
    syntaxErrorLine: error ? spanOf(error).line : undefined,
  };
}
