import {
  field,
  fieldText,
  findKinds,
  kindOf,
  type Language,
  type MarkNode,
  markIf,
  type Node,
  parts,
  shapesOf,
  type TestNode,
  unquote,
} from '../language.ts';
import type { Code } from '../model/code.ts';
import { blockOf, nameLike, negationOf, toClosure } from '../shapes.ts';

const SUITE = /^[xf]?(describe|context|feature)$|^shared_(examples|context)/;
const EXAMPLE = /^([xf]?(it|specify|example|scenario)|its|test|should|skip|pending)$/;
const EFFECTS: Record<string, MarkNode['effect']> = { skip: 'skip', pending: 'expected-failure', focus: 'focus' };

/** RSpec's `:skip`, `skip: 'why'` and `if: condition`. */
function metadataMarks(option: Node): MarkNode[] {
  const key = (fieldText(option, 'key') || option.text()).replace(/^:/, '');
  const value = field(option, 'value');
  const condition = value && kindOf(value) !== 'string' ? value.text() : undefined;
  if (key === 'if' || key === 'unless') return markIf(option, 'skip', key === 'if' ? `!${condition}` : condition);
  const effect = Object.hasOwn(EFFECTS, key) && EFFECTS[key];
  return effect ? markIf(option, effect, condition) : [];
}

function toExample(call: Node): TestNode[] {
  const [method, block] = [fieldText(call, 'method'), field(call, 'block')];
  const isSuite = SUITE.test(method);
  // It stands for the shared examples that it brings in.
  if (/^(it_behaves_like|it_should_behave_like|include_examples)$/.test(method) && !block)
    return [{ name: unquote(parts(field(call, 'arguments'))[0]?.text() ?? ''), isSuite, node: call, body: call }];
  if (!block || !(isSuite || EXAMPLE.test(method)) || !/^(RSpec|)$/.test(fieldText(call, 'receiver'))) return [];
  const [title, ...options] = parts(field(call, 'arguments'));
  const head = field(call, 'method') ?? call;
  const effect = /^(x|skip$|pending$)/.test(method) ? 'skip' : /^f(?!eature)/.test(method) ? 'focus' : undefined;
  const marks = [...(effect ? markIf(head, effect) : []), ...options.flatMap(metadataMarks)];
  const body = field(block, 'body');
  return [{ name: unquote((title ?? body ?? block).text()), isSuite, node: call, body, marks }];
}

function toTest(node: Node): TestNode[] {
  if (kindOf(node) === 'call') return toExample(node);
  const [name, isSuite] = [fieldText(node, 'name'), kindOf(node) === 'class'];
  return isSuite || name.startsWith('test_') ? [{ name, isSuite, node, body: field(node, 'body') }] : [];
}

/** Without arguments or a block, a call on an object reads as a member. */
function toCall(code: Code, node: Node): Code {
  const hasReceiver = field(node, 'receiver') !== undefined;
  const [method, ...rest] = code.parts.slice(hasReceiver ? 1 : 0);
  if (method?.kind !== 'name') return code;
  const callee: Code = hasReceiver
    ? { ...code, kind: 'member', name: method.name, parts: code.parts.slice(0, 1) }
    : method;
  if (hasReceiver && rest.length === 0) return callee;
  const given = rest.flatMap((part) => (part.kind === 'list' ? part.parts : part));
  return !hasReceiver && method.name === 'raise'
    ? { ...code, kind: 'throw', parts: given }
    : { ...code, kind: 'call', parts: [callee, ...given] };
}

/** Any body can end in `rescue`. */
function toBody(code: Code): Code {
  const [handlers, rest] = [
    code.parts.filter(({ kind }) => kind === 'catch'),
    code.parts.filter(({ kind }) => kind !== 'catch'),
  ];
  // A bare word that stands alone is a call.
  const statements = rest.map(
    (part): Code =>
      part.kind === 'name' && /^(skip|pending|flunk|omit)$/.test(part.name)
        ? { ...part, kind: 'call', parts: [part] }
        : part,
  );
  const block = blockOf(code, statements);
  return handlers.length > 0 ? blockOf(code, [{ ...code, kind: 'try', parts: [block, ...handlers] }]) : block;
}

const conditional =
  (isNegated: boolean, isAfter: boolean) =>
  (code: Code): Code => {
    const [condition, ...branches] = isAfter ? code.parts.toReversed() : code.parts;
    if (!condition) return code;
    const bodies = branches.map((branch) => toBody(blockOf(branch, [branch])));
    return { ...code, kind: 'if', parts: [isNegated ? negationOf(condition) : condition, ...bodies] };
  };

export const ruby: Language = {
  id: 'ruby',
  grammar: () => 'ruby',
  commentKinds: ['comment'],
  importKinds: [],
  declarationKinds: ['method', 'singleton_method', 'class', 'module', 'assignment'],
  bindingKinds: ['assignment'],
  functionKinds: ['method', 'singleton_method', 'do_block', 'block'],
  shapes: {
    ...shapesOf({
      name: 'identifier constant scope_resolution instance_variable global_variable self hash_key_symbol',
      string: 'string simple_symbol regex bare_string bare_symbol heredoc_beginning',
      number: 'integer float',
      constant: 'true false nil',
      list: 'argument_list array hash string_array symbol_array',
      named: 'pair',
      binary: 'binary',
      unary: 'unary',
      function: 'method singleton_method',
      block: 'program',
      assign: 'assignment',
      branch: 'while until for when in_clause while_modifier',
      catch: 'rescue',
      return: 'return next',
      inner: 'parenthesized_statements pattern',
      none: 'empty_statement block_parameters heredoc_body',
    }),
    ...Object.fromEntries(['body_statement', 'block_body', 'begin', 'then', 'else'].map((kind) => [kind, toBody])),
    call: toCall,
    block: toClosure,
    do_block: toClosure,
    if: conditional(false, false),
    elsif: conditional(false, false),
    conditional: conditional(false, false),
    unless: conditional(true, false),
    if_modifier: conditional(false, true),
    unless_modifier: conditional(true, true),
    rescue_modifier: (code) => ({
      ...code,
      kind: 'try',
      parts: code.parts.map((part, at) => (at > 0 ? { ...nameLike(part, 'rescue'), kind: 'catch' } : part)),
    }),
  },
  findTests: (root) => findKinds(root, 'class', 'method', 'call').flatMap(toTest),
};
