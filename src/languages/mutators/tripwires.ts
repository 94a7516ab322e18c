import { field, findKinds, kindOf, type Node, parts, spanOf } from '../language.ts';
import { isBreakable } from '../language-of.ts';
import type { BreakableId, SourceModel } from '../model/source-model.ts';
import { isWithin } from '../model/source-text.ts';
import { parse } from '../parser.ts';
import { dialectOf } from './index.ts';

const TRIPPED = 'readback-tripwire';

/** Each fails behind a condition where a compiler would object to the code after it. */
const WIRES: Record<BreakableId, { functionKinds: string[]; statement: string }> = {
  javascript: {
    functionKinds: [
      'function_declaration',
      'function_expression',
      'generator_function_declaration',
      'arrow_function',
      'method_definition',
    ],
    statement: `if (Date) throw new Error('${TRIPPED}');`,
  },
  python: { functionKinds: ['function_definition'], statement: `raise SystemError('${TRIPPED}')` },
  go: { functionKinds: ['function_declaration', 'method_declaration'], statement: `if true { panic("${TRIPPED}") };` },
  rust: { functionKinds: ['function_item'], statement: `if true { panic!("${TRIPPED}") }` },
  java: { functionKinds: ['method_declaration'], statement: `if (true) throw new Error("${TRIPPED}");` },
};

type Insertion = [offset: number, text: string];

function wire(body: Node, language: BreakableId, text: string): Insertion[] {
  const { statement } = WIRES[language];
  const { start, end } = spanOf(body);
  if (language === 'python') {
    const first = spanOf(parts(body)[0] ?? body).start;
    const lead = text.slice(text.lastIndexOf('\n', first - 1) + 1, first);
    return [[first, lead.trim() ? `${statement}; ` : `${statement}\n${lead}`]];
  }
  if (kindOf(body).endsWith('block')) return [[start + 1, statement]];
  return [
    [start, `{ ${statement} return (`],
    [end, ') }'],
  ];
}

/**
 * The file with each function that differs from `before` failing as soon as it is called. Where none differs, as when
 * only a constant does, all of them fail.
 */
export function withTripwires(file: { path: string; text: string; model: SourceModel }, before: string): string {
  const { language, inlineTests } = file.model;
  if (!isBreakable(language)) return file.text;
  const [grammar] = dialectOf(file.path, language);
  const functions = findKinds(parse(grammar, file.text), ...WIRES[language].functionKinds).filter(
    (node) => !inlineTests.some((tests) => isWithin(spanOf(node), tests)),
  );
  const changed = functions.filter((node) => !before.includes(node.text()));
  return (changed.length > 0 ? changed : functions)
    .flatMap((node) => field(node, 'body') ?? [])
    .flatMap((body) => wire(body, language, file.text))
    .sort(([a], [b]) => b - a)
    .reduce((text, [offset, added]) => text.slice(0, offset) + added + text.slice(offset), file.text);
}
