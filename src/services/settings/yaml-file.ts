import { closest, distance } from 'fastest-levenshtein';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod/mini';
import { ReadbackError } from '../../core/errors.ts';

type Issue = z.core.$ZodIssue;
type Schema = z.core.$ZodType;

/** Causes that the parser's own message does not name, mostly from pasting. */
const SLIPS: readonly [RegExp, string][] = [
  [/^```/m, 'this line is a Markdown fence. Remove it.'],
  [/\u00a0/, 'this line has a non-breaking space. Type a plain space there.'],
];
/** An editor shows these as line ends and YAML does not, so a comment would swallow the lines after it. */
const FALSE_LINE_END = /\r(?!\n|$)|[\u0085\u2028\u2029](?<=#[^\n]{1,2000})/;

/** The keys that a schema accepts at a path. */
function keysAt(schema: Schema, path: PropertyKey[]): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return keysAt(def.innerType, path);
  if (def.type === 'pipe') return keysAt(def.in, path);
  if (def.type === 'union') return def.options.flatMap((option) => keysAt(option, path));
  if (def.type === 'array') return keysAt(def.element, path.slice(1));
  if (def.type === 'record') return keysAt(def.valueType, path.slice(1));
  if (def.type !== 'object') return [];
  if (path.length === 0) return Object.keys(def.shape);
  const child = def.shape[String(path[0])];
  return child ? keysAt(child, path.slice(1)) : [];
}

/** Inside a union, the branch that got furthest says best what is wrong. */
function sharpest(issue: Issue): Issue {
  if (issue.code !== 'invalid_union') return issue;
  const inner = issue.errors.flat().find(({ code, path }) => code === 'unrecognized_keys' || path.length > 0);
  return inner ? sharpest({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  const parent = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
  const pair = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))
    : undefined;
  const node = pair?.key ?? document.getIn(path, true);
  if (isNode(node)) return node.range?.[0] ?? 0;
  return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
}

function explain(issue: Issue, schema: Schema): { path: PropertyKey[]; message: string } {
  if (issue.code !== 'unrecognized_keys') {
    const name = issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'the file';
    const wanted = issue.message.startsWith('Invalid input') ? 'a mapping of keys to values' : issue.message;
    return { path: issue.path, message: `${name} must be ${wanted}.` };
  }
  const key = issue.keys[0] ?? '';
  const known = keysAt(schema, issue.path);
  const nearest = closest(key, known);
  const fix =
    distance(key.toLowerCase(), nearest.toLowerCase()) <= 2
      ? `Did you mean "${nearest}"?`
      : `Use one of: ${known.join(', ')}.`;
  return { path: [...issue.path, key], message: `unknown key "${key}". ${fix}` };
}

/** Parses a YAML file that a person wrote. The error names the line, the cause and the fix. */
export function parseYamlFile<T>(source: string, name: string, schema: z.ZodMiniType<T>): T {
  const lineCounter = new LineCounter();
  const fail = (offset: number, message: string): never => {
    throw new ReadbackError(`${name}, line ${lineCounter.linePos(offset).line}: ${message}`);
  };
  const document = parseDocument(source, { lineCounter, prettyErrors: false });
  const falseEnd = source.search(FALSE_LINE_END);
  if (falseEnd >= 0)
    fail(falseEnd, 'lines end in a bare carriage return or a Unicode separator. Save the file with LF or CRLF.');
  const quoteIt = 'A value that starts with * or ! needs quotes, such as "**/*.ts".';
  visit(document, {
    Alias: (_, alias) => void (alias.resolve(document) ?? fail(alias.range?.[0] ?? 0, quoteIt)),
    Scalar: (_, { value, range }) =>
      void (
        /^[“”‘’]/.test(String(value)) &&
        /[/*]/.test(String(value)) &&
        fail(range?.[0] ?? 0, 'this value has curly quotes. Use straight ones.')
      ),
  });
  const [problem] = [...document.errors, ...document.warnings];
  if (problem?.code === 'TAG_RESOLVE_FAILED') fail(problem.pos[0], quoteIt);
  const slip = problem && SLIPS.find(([pattern]) => pattern.test(source));
  if (slip) fail(source.search(slip[0]), slip[1]);
  if (problem)
    fail(problem.pos[0], `${problem.message}. Fix the YAML there; a value with ": " or "#" in it needs quotes.`);

  const parsed = schema.safeParse(document.toJS() ?? {});
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.map(sharpest);
  const { path, message } = explain(
    issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue),
    schema,
  );
  return fail(offsetOf(document, path), message);
}
