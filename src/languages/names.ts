import { groupBy } from '../core/collections.ts';
import { type Code, namesInChain } from './model/code.ts';
import type { SourceModel, Span } from './model/source-model.ts';
import { isWithin } from './model/source-text.ts';

// What a name in a test stands for, as far as the test's own file tells.

const byName = new WeakMap<SourceModel, Map<string, SourceModel['bindings']>>();
const values = new WeakMap<object, Code | undefined>();

/** The value of a variable or a constant around a place, if it is only ever given one. */
export function valueAround(model: SourceModel, place: Span, name: string): Code | undefined {
  const known = byName.get(model) ?? groupBy(model.bindings, (binding) => binding.name);
  byName.set(model, known);
  const all = known.get(name) ?? [];
  const visible = all.filter(({ scope }) => !scope || isWithin(place, scope));
  const binding = visible.at(-1);
  const isReassigned = all.some((other) => other !== binding && (!binding?.scope || isWithin(other, binding.scope)));
  if (!binding || isReassigned) return undefined;
  if (!values.has(binding)) values.set(binding, model.valueFor(binding));
  return values.get(binding);
}

/** The name of what a call calls, if that may be a function of the same file. */
export function ownName(call: Code): string {
  const names = call.kind === 'call' && call.parts[0]?.parts[0]?.kind !== 'call' ? namesInChain(call) : [];
  const isOwn = names.length === 1 || (names.length === 2 && /^(self|this|\$this|static)$/.test(names[0] ?? ''));
  return isOwn ? (names.at(-1) ?? '') : '';
}

/** The body of the function that a call names, in the call's place and with its arguments filled in. */
export function helperBody(model: SourceModel, call: Code): Code | undefined {
  const [declared, twin] = model.functions.filter(({ name }) => name === ownName(call));
  const isTestCode =
    model.inlineTests.length === 0 || model.inlineTests.some((span) => declared && isWithin(declared, span));
  const definition = declared && !twin && isTestCode ? model.definitionOf(declared) : undefined;
  const parameters = definition?.name.split(' ').filter((name) => !/^(self|cls)$/.test(name)) ?? [];
  const given = new Map(
    call.parts
      .slice(1)
      .map((part, at) => (part.kind === 'named' ? [part.name, part.parts[0]] : [parameters[at], part])),
  );
  const { start, end, line, endLine } = call;
  const filled = (code: Code): Code =>
    (code.kind === 'name' && given.get(code.name)) || {
      ...code,
      start,
      end,
      line,
      endLine,
      parts: code.parts.map(filled),
    };
  return definition?.parts[0] && filled(definition.parts[0]);
}

/** A `return` in a Rust macro leaves the function that uses it. */
export function macroReturns({ code }: SourceModel, name: string): boolean {
  const start = name ? code.indexOf(`macro_rules! ${name} `) : -1;
  if (start < 0) return false;
  const indent = code.slice(code.lastIndexOf('\n', start) + 1, start);
  return /\breturn\b/.test(code.slice(start, code.indexOf(`\n${indent}}`, start)));
}
