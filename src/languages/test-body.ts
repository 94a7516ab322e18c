import { ClaimReader } from './claims.ts';
import { readAssertion } from './matchers.ts';
import {
  type Code,
  calleeOf,
  constantTruth,
  everyPart,
  isLiteral,
  namesInChain,
  spell,
  statementsOf,
} from './model/code.ts';
import type { SourceModel, TestCase } from './model/source-model.ts';
import type { Statement, TestBody } from './model/test-body.ts';

const FAILS = /^((t|tt|b|tb|f)\.(Error|Fatal|Fail)(f|Now)?|(\w+\.)*fail|(assert|require)\.Fail\w*|panic|unreachable)$/;
const SKIPS =
  /^(\w+\.Skip(f|Now)?|pytest\.(skip|xfail)|self\.skipTest|(this|t|ctx|context|test|testInfo)\.(skip|fixme)|skip|pending|Assumptions\.abort)$/;
const SKIPS_UNLESS = /^((Assum\w+\.)?assume(True|False|That|NotNull)|pytest\.importorskip)$/;
const CHECKING_NAME = /^_?(assert|check|expect|verify|must|should|ensure|validate|require|compare)/i;
const CHECKING_TEXT = /\b(assert|expect|should|require\.|fail|panic!|\w+\.(Error|Fatal)f?\()|\bthrow |\braise /;

const MAY_DECLARE = /\b(?:function|def|fn|func|const|let|var)\s+(\w+)|(\w+)\([^()]*\)[\w\s,]*\{/g;
const declaredIn = new WeakMap<SourceModel, Set<string>>();

interface Context {
  guards: Code[];
  isSwallowed: boolean;
  /** A `return` in a callback does not end the test. */
  isInCallback: boolean;
}

const isFailure = (code: Code): boolean =>
  (code.kind === 'throw' && !/SkipTest/.test(code.text)) || FAILS.test(calleeOf(code));
const negated = (condition: Code): Code => ({ ...condition, kind: 'not', parts: [condition] });

class BodyReader {
  readonly body: TestBody = { assertions: [], exits: [], calls: [] };
  readonly #claims = new ClaimReader();
  readonly #model: SourceModel;
  /** Subtests are tests of their own. */
  readonly #subtestStarts: Set<number>;

  constructor(model: SourceModel, subtestStarts: Set<number>) {
    this.#model = model;
    this.#subtestStarts = subtestStarts;
  }

  read(code: Code, context: Context): void {
    const [first, second] = code.parts;
    if (code.kind === 'call' && this.#subtestStarts.has(code.start)) this.#assert(code, [HELPER], context);
    else if (code.kind === 'if' && first && second) this.#readIf(code, first, second, context);
    else if (code.kind === 'try') this.#readTry(code, context);
    else if (code.kind === 'call' || code.kind === 'member') this.#readCall(code, context);
    else if (code.kind === 'function') this.#readParts(code, { ...context, isInCallback: true });
    else if (code.kind === 'branch' || code.kind === 'catch')
      this.#readParts(code, { ...context, guards: [...context.guards, code] });
    else this.#readParts(code, context);

    if (code.kind === 'assign' && first && second) this.#claims.learn(first, second);
    const isBareReturn =
      code.kind === 'return' &&
      !context.isInCallback &&
      (!first || isLiteral(first) || /^(Ok\(\(\)\)|None|nil|done\(\))$/.test(first.text));
    if (isBareReturn) this.#exit(code, 'return', context.guards);
    if (code.kind === 'throw' && !isFailure(code)) this.#exit(code, 'skip', context.guards);
  }

  #readParts(code: Code, context: Context): void {
    for (const part of code.parts) this.read(part, context);
  }

  #assert({ start, end, line, endLine, text }: Code, statements: Statement[], { guards, isSwallowed }: Context): void {
    for (const statement of statements)
      this.body.assertions.push({ ...statement, start, end, line, endLine, text, guards, isSwallowed });
  }

  #exit({ start, end, line, endLine, text }: Code, kind: 'skip' | 'return', guards: Code[]): void {
    if (guards.some((guard) => constantTruth(guard) === false)) return;
    this.body.exits.push({
      start,
      end,
      line,
      endLine,
      text,
      kind,
      guards: guards.filter((guard) => !constantTruth(guard)),
    });
  }

  #readIf(code: Code, condition: Code, then: Code, context: Context): void {
    const otherwise = code.parts[2];
    this.read(condition, context);
    for (const [branch, isTrue] of [
      [then, true],
      [otherwise, false],
    ] as const) {
      // `if got != want { fail }` asserts the opposite of its condition.
      if (statementsOf(branch).some(isFailure)) this.#assert(code, this.#claims.holds(condition, !isTrue), context);
      else if (branch)
        this.read(branch, { ...context, guards: [...context.guards, isTrue ? condition : negated(condition)] });
    }
  }

  #readTry(code: Code, context: Context): void {
    const handlers = code.parts.filter(({ kind }) => kind === 'catch');
    const isSwallowed = handlers.some((handler) => this.#swallows(handler));
    const firstHandler = handlers[0]?.start ?? 0;
    for (const part of code.parts)
      this.read(part, part.start < firstHandler && isSwallowed ? { ...context, isSwallowed } : context);
  }

  #swallows(handler: Code): boolean {
    const head = handler.text.split(/[{\n]/)[0] ?? '';
    const { language } = this.#model;
    const catchesFailures =
      language === 'javascript' ||
      (language === 'java'
        ? /\b(Throwable|Assertion\w*Error|Error)\b/
        : /except\s*:|\b((Base)?Exception|AssertionError)\b/
      ).test(head);
    const passesOn = (part: Code): boolean =>
      isFailure(part) || (part.parts.length > 1 && /^(done|reject|next|cb)$/.test(calleeOf(part)));
    return catchesFailures && !everyPart(handler).some(passesOn);
  }

  /** A cheap first look, since most calls are to the code under test. */
  #declaredNames(): Set<string> {
    const known =
      declaredIn.get(this.#model) ??
      new Set(Array.from(this.#model.code.matchAll(MAY_DECLARE), (match) => match[1] ?? match[2] ?? ''));
    declaredIn.set(this.#model, known);
    return known;
  }

  #isHelper(call: Code): boolean {
    const names = namesInChain(call);
    const name = names.at(-1) ?? '';
    // With no matcher after it, it checks nothing.
    if (names.length === 1 && /^(expect|assertThat)$/.test(name) && call.parts.length === 2) return false;
    // Rust's `expect` unwraps.
    if (CHECKING_NAME.test(name) && !(name === 'require' || (name === 'expect' && this.#model.language === 'rust')))
      return true;
    if (names.includes('should') || /^(verify|cy)$/.test(names[0] ?? '')) return true;
    if (call.parts.slice(1).some(({ text }) => text === 't' || text === 'done')) return true;
    const isOwn = (names.length === 1 || /^(self|this)$/.test(names[0] ?? '')) && this.#declaredNames().has(name);
    const helper = isOwn ? this.#model.functions.find((declared) => declared.name === name) : undefined;
    const isTestCode =
      this.#model.inlineTests.length === 0 ||
      this.#model.inlineTests.some(({ start }) => start <= (helper?.start ?? -1));
    return helper !== undefined && isTestCode && CHECKING_TEXT.test(this.#model.code.slice(helper.start, helper.end));
  }

  #readCall(code: Code, context: Context): void {
    const callee = calleeOf(code);
    const condition = code.parts[1];
    if (SKIPS.test(callee)) {
      const hasCondition = this.#model.language === 'javascript' && condition && condition.kind !== 'string';
      this.#exit(code, 'skip', hasCondition ? [...context.guards, condition] : context.guards);
      return;
    }
    if (SKIPS_UNLESS.test(callee) && condition) {
      const guard = /assumeTrue$/.test(callee) ? negated(condition) : /assumeFalse$/.test(callee) ? condition : code;
      this.#exit(code, 'skip', [...context.guards, guard]);
      return;
    }
    const statements = FAILS.test(callee) ? [HELPER] : readAssertion(code, this.#model.language, this.#claims);
    if (statements) {
      this.#assert(code, statements, context);
      this.#readInside(code, context);
      return;
    }
    if (code.kind === 'call') this.body.calls.push(code);
    if (code.kind === 'call' && this.#isHelper(code)) {
      const subject = `${namesInChain(code).at(-1)}(${code.parts
        .slice(1)
        .filter(({ kind }) => kind !== 'function')
        .map((part) => spell(part))
        .join(', ')})`;
      this.#assert(code, [{ ...HELPER, subject, meaning: subject }], context);
    }
    this.#readParts(code, context);
  }

  /** The arguments of each call in an assertion's chain. */
  #readInside(code: Code, context: Context): void {
    const [inner, ...given] = code.parts;
    if (inner?.kind === 'call' || inner?.kind === 'member') this.#readInside(inner, context);
    for (const part of given) this.read(part, context);
  }
}

const HELPER: Statement = { subject: '', meaning: '', claim: { is: 'helper' } };

export function readTestBody(
  model: SourceModel,
  test: TestCase,
  body: Code | undefined = model.bodyOf(test),
): TestBody {
  const subtests = model.tests.filter(({ start }) => start > test.start && start < test.end);
  const reader = new BodyReader(model, new Set(subtests.map(({ start }) => start)));
  if (body) reader.read(body, { guards: [], isSwallowed: false, isInCallback: false });
  return reader.body;
}
