import { grammarOf } from './index.ts';
import { field, fieldText, findKinds, kindOf, type Node, parts } from './language.ts';
import { languageOf } from './language-of.ts';
import { wordsOf } from './model/source-text.ts';
import { parse } from './parser.ts';

// What an edit of JavaScript or Python can change when the code runs.

/** A file as it runs: without comments, layout and types. */
interface Outline {
  /** What loading it does, or shows to others, by statement. */
  statements: { code: string; helper?: string }[];
  /** The bodies of its outermost named functions, by name. */
  bodies: Map<string, string>;
}

const TYPES =
  /^(type_(annotation|alias_declaration|parameters|arguments|predicate_annotation)|asserts_annotation|interface_declaration|ambient_declaration|(function|method|abstract_method|index)_signature|implements_clause)$/;
const CASTS = /^(as|satisfies|non_null)_expression$/;
const AS_WRITTEN = /^(string|template_string|regex|jsx_text)$/;
const DIRECTIVE = /@(jsx|vite|jest|flow|ts-)|coding[:=]/;
const FUNCTION =
  /^(arrow_function|function_(expression|declaration|definition)|generator_function(_declaration)?|method_definition)$/;
const NAMES_ITS_VALUE = /^(variable_declarator|pair|(public_)?field_definition|assignment_expression)$/;

/** The name by which the runtime knows a function. */
function nameOf(node: Node): string | undefined {
  const parent = node.parent();
  const keys = NAMES_ITS_VALUE.test(kindOf(parent)) ? ['name', 'key', 'property', 'left'] : [];
  const given = fieldText(node, 'name') || keys.map((key) => fieldText(parent, key)).find(Boolean);
  const name = given === 'constructor' ? fieldText(parent?.parent(), 'name') : given?.split('.').at(-1);
  return name && /^[#$\w]*[a-z][$\w]*$/i.test(name) ? name : undefined;
}

/** A function that only its own file can call, which changes nothing by being there. */
function helperIn(statement: Node): string | undefined {
  const kind = kindOf(statement);
  const name = fieldText(statement, 'name');
  if (kind === 'function_declaration' || (kind === 'function_definition' && /^_[^_]/.test(name))) return name;
  const [declarator, another] = kind === 'lexical_declaration' ? parts(statement) : [];
  return !another && FUNCTION.test(kindOf(field(declarator, 'value'))) ? fieldText(declarator, 'name') : undefined;
}

/** What Python shows of a function's body without running it. */
function seenFromOutside(body: Node): string {
  const [first] = parts(body);
  const docstring = /string$/.test(kindOf(parts(first)[0])) ? first?.text() : '';
  return `${docstring} ${findKinds(body, 'yield').length > 0}`;
}

function outlineOf(path: string, text: string, keepsTypes: boolean): Outline | undefined {
  const root = parse(grammarOf(path) as string, text);
  if (findKinds(root, 'ERROR').length > 0) return undefined;
  const isPython = languageOf(path) === 'python';
  // Decorators can be handed the types of what they decorate.
  const erasesTypes = !isPython && !keepsTypes && findKinds(root, 'decorator').length === 0;
  const bodies = new Map<string, string>();
  const imported = new Set<string>();
  const used = new Set<string>();

  function spell(node: Node, where: 'top' | 'body' | 'import'): string {
    const kind = kindOf(node);
    if (kind === 'comment') return DIRECTIVE.test(node.text()) ? node.text() : '';
    if (erasesTypes && TYPES.test(kind)) return '';
    if (kind === 'identifier' || kind === 'shorthand_property_identifier')
      (where === 'import' ? imported : used).add(node.text());
    const children = node.children();
    if (children.length === 0) return node.text();
    if (AS_WRITTEN.test(kind)) {
      if (kind === 'template_string') for (const word of wordsOf(node.text())) used.add(word);
      return node.text();
    }
    if (erasesTypes && CASTS.test(kind)) return spell(children[0] as Node, where);
    if (erasesTypes && /^(import|export)_statement$/.test(kind))
      if (kindOf(children[1]) === 'type' || TYPES.test(kindOf(children[1]))) return '';
    const name = where === 'top' && FUNCTION.test(kind) ? nameOf(node) : undefined;
    const body = name ? field(node, 'body') : undefined;
    const spelt = children.map((child) => {
      if (!name || child.id() !== body?.id()) return spell(child, kind === 'import_statement' ? 'import' : where);
      bodies.set(name, `${bodies.get(name) ?? ''}\n${spell(child, 'body')}`);
      return isPython ? seenFromOutside(child) : '{}';
    });
    return `(${kind} ${spelt.filter(Boolean).join(' ')})`;
  }

  const statements = root.children().map((node) => ({ code: spell(node, 'top'), helper: helperIn(node) }));
  // TypeScript drops an import that no code uses, and with it what loading that module does.
  const kept = isPython ? [] : [...imported].filter((name) => used.has(name));
  return { statements: [...statements.filter(({ code }) => code), { code: kept.join() }], bodies };
}

/** The functions whose bodies differ. Undefined when the file differs outside them, or cannot be parsed. */
export function changedFunctions(
  path: string,
  before: string,
  after: string,
  keepsTypes: boolean,
): string[] | undefined {
  const [old, now] = [outlineOf(path, before, keepsTypes), outlineOf(path, after, keepsTypes)];
  if (!old || !now) return undefined;
  const looksUpNames = /\b(globals|vars|eval)\(|sys\.modules/.test(before + after);
  const topLevel = ({ statements }: Outline, other: string): string => {
    const words = new Set(wordsOf(other));
    const visible = statements.filter(
      ({ helper }) => !helper || looksUpNames || /\W/.test(helper) || words.has(helper),
    );
    return visible.map(({ code }) => code).join('\n');
  };
  if (topLevel(old, after) !== topLevel(now, before)) return undefined;
  return [...old.bodies].filter(([name, body]) => now.bodies.get(name) !== body).map(([name]) => name);
}
