import type { Span, Suppression } from './model/source-model.ts';

/** Each pattern captures the directive, and then the rules that it names, if any. */
const IN_COMMENTS: readonly [RegExp, Suppression['scope']][] = [
  [
    /^\W*(@ts-nocheck|pyre-ignore-all-errors|(?:istanbul|[cv]8) ignore file|mypy: ?ignore-errors|pylint: ?skip-file|pyright: ?(?:basic|off))\b/,
    'file',
  ],
  [
    /^\W*((?:es|ox)lint-disable|tslint:disable|deno-lint-ignore-file|biome-ignore-all|lint:file-ignore)(?![\w-])[ \t]*([\w@/, -]*?)\s*(?:--|: |\*\/|$)/m,
    'file',
  ],
  [/^# ?((?:ruff|flake8): ?noqa|mypy: ?disable-error-code)\b[:= "]*([\w, -]*)/, 'file'],
  [
    /^\W*((?:es|ox)lint-disable-(?:next-)?line|biome-ignore|deno-lint-ignore)(?![\w-])[ \t]*([\w@/, -]*?)\s*(?:--|: |\*\/|$)/m,
    'line',
  ],
  [
    /^\W*(@ts-ignore|@ts-expect-error|(?:istanbul|[cv]8|node:coverage) (?:ignore (?:next|start|if|else)|disable))\b/,
    'line',
  ],
  [/# ?((?:type|pyright|ty): ?ignore)(?:\[([\w, -]*)\])?/, 'line'],
  [/[#/] ?(noqa|nolint|pylint: ?disable|nosec)\b(?:[:=] ?([\w-]+(?:, ?[\w-]+)*))?/i, 'line'],
  [
    /^\W*(rubocop: ?(?:disable|todo)|swiftlint:disable|phpcs:(?:disable|ignoreFile))(?![\w:])[ \t]*([\w/., -]*)/,
    'file',
  ],
  [
    /^\W*(swiftlint:disable:\w+|@phpstan-ignore(?:-(?:next-)?line)?|@psalm-suppress|phpcs:ignore)\b[ \t]*([\w.]*)/,
    'line',
  ],
  [/\b(pragma: ?no ?cover|@codeCoverageIgnore|:nocov:|NOSONAR|NOPMD|CHECKSTYLE[:.]OFF)\b/, 'line'],
];
const IN_CODE =
  /^[ \t]*(?:#(!?)\[(allow|expect)\(([^\]]*)\)\]|@(?:file:)?(Suppress(?:(?:FB)?Warnings)?)\(([^)]*)\)|#(pragma warning disable|nullable disable)(.*))/gm;
const EVERY_RULE = /^(all|warnings|clippy::all|lint)$/;

function rulesIn(list: string | undefined): string[] {
  const rules = list?.replace(/\b(reason|justification)\s*=.*/s, '').match(/[\w@][\w@/:.-]*/g) ?? [];
  return rules.some((rule) => EVERY_RULE.test(rule)) ? [] : rules;
}

function inComment(text: string, span: Span, isAboveCode: boolean): Suppression[] {
  const comment = text.slice(span.start, span.end);
  for (const [pattern, usualScope] of IN_COMMENTS) {
    const match = pattern.exec(comment);
    if (!match) continue;
    const directive = match[1] ?? '';
    const isReopened =
      /(lint|rubocop|phpcs)[-:]disable$/.test(directive) &&
      text.includes(directive.replace('disable', 'enable'), span.end);
    const followsCode =
      /rubocop/.test(directive) && text.slice(text.lastIndexOf('\n', span.start) + 1, span.start).trim();
    const isWholeFile =
      (usualScope === 'file' && !followsCode) || (isAboveCode && /^(type|nolint|pylint)/.test(directive));
    const isExplained = /\p{L}{2,}\s+\p{L}{2,}/u.test(comment.slice(match.index + match[0].length));
    return [
      {
        ...span,
        directive,
        rules: rulesIn(match[2]),
        scope: isReopened && !followsCode ? 'item' : isWholeFile ? 'file' : 'line',
        isExplained,
      },
    ];
  }
  return [];
}

/** `code` is the text with its comments blanked. */
export function findSuppressions(text: string, code: string, comments: readonly Span[]): Suppression[] {
  const codeStart = code.search(/\S/);
  const found = comments.flatMap((span) => inComment(text, span, span.start < codeStart));
  let [line, counted] = [1, 0];
  for (const match of code.matchAll(IN_CODE)) {
    const [written, inner, attribute, lints, annotation, warnings, pragma, codes] = match;
    const [start, end] = [match.index, match.index + written.length];
    line += code.slice(counted, start).split('\n').length - 1;
    counted = start;
    const isExplained = /reason|justification/.test(written) || /^[ \t]*\/\//.test(text.slice(end, end + 8));
    const span = { start, end, line, endLine: line + written.split('\n').length - 1 };
    const isOpenEnded = pragma !== undefined && !/#(pragma warning|nullable) (restore|enable)/.test(code.slice(end));
    const scope = (inner && written[0] === '#') || written.includes('@file:') || isOpenEnded ? 'file' : 'item';
    found.push({
      ...span,
      directive: attribute ?? annotation ?? pragma ?? '',
      rules: rulesIn(lints ?? warnings ?? codes),
      scope,
      isExplained,
    });
  }
  return found;
}
