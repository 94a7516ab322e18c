import { ClaimReader } from './claims.ts';
import { readAssertion } from './matchers.ts';
import {
  type Code,
  calleeOf,
  constantTruth,
  everyPart,
  isLiteral,
  isLog,
  namesInChain,
  spell,
  statementsOf,
} from './model/code.ts';
import type { LanguageId, SourceModel, TestCase } from './model/source-model.ts';
import type { Statement, TestBody } from './model/test-body.ts';
import { helperBody, macroReturns, ownName, valueAround } from './names.ts';
import { negationOf } from './shapes.ts';

const FAILS =
  /^((t|tt|b|tb|f)\.(Error|Fatal|Fail)(f|Now)?|(\w+\.)*fail|(assert|require)\.Fail\w*|panic|unreachable|XCTFail|Issue\.record|Assert\.Fail|flunk|\$this\.fail)$/;
const SKIPS =
  /^(\w+\.Skip(f|Now)?|pytest\.(skip|xfail)|self\.skipTest|(this|t|ctx|context|test|testInfo)\.(skip|fixme)|skip|pending|omit|Assumptions\.abort|Assert\.(Skip|Ignore|Inconclusive|Pass)|[$\w]+\.markTest(Skipped|Incomplete)|XCTExpectFailure)$/;
const SKIPS_UNLESS =
  /^((Assum\w+\.)?assume(True|False|That|NotNull)|pytest\.importorskip|XCTSkip(If|Unless)|Skip\.If(Not)?|Assert\.Skip(When|Unless)|Assume\.That)$/;
const CHECKING_NAME =
  /^_?(assert|check|expect(?!NotToPerform)|(co)?verify|must|should|ensure|validate|require|compare|(didNot)?receive)/i;
const CHECKING_TEXT =
  /\b((XCT)?[aA]ssert|Should|expect|should|require\.|fail|panic!|\w+\.(Error|Fatal)f?\()|\bthrow |\braise /;

const MAY_DECLARE = /\b(?:function|def|fn|func?|const|let|var)\s+(\w+)|(\w+)\([^()]*\)[\w\s,]*\{/g;
const declaredIn = new WeakMap<SourceModel, Set<string>>();

interface Context {
  guards: Code[];
  isSwallowed: boolean;
  /** A `return` in a callback does not end the test. */
  isInCallback: boolean;
  isInHelper?: boolean;
}

const isFailure = (code: Code): boolean =>
  (code.kind === 'throw' && !/SkipTest|XCTSkip|Skip(ped)?\w*(Exception|Error)|TestAborted/.test(code.text)) ||
  FAILS.test(calleeOf(code));
const ENDS_WELL =
  /^(process\.exit|sys\.exit|os\.(_exit|Exit)|System\.exit|process\.exit|std\.process\.exit|Environment\.Exit|exit(Process)?)$/;
const SWALLOWS: Partial<Record<LanguageId, RegExp>> = {
  java: /\b(Throwable|Assertion\w*Error|Error)\b/,
  kotlin: /\b(Throwable|Assertion\w*Error|Error)\b/,
  python: /except\s*:|\b((Base)?Exception|AssertionError)\b/,
  csharp: /^catch\s*$|\b(Xunit|Assert\w*)?Exception\b/,
  php: /\b(Throwable|Exception|AssertionFailedError|ExpectationFailedException)\b/,
  ruby: /\b(Exception|Assertion|ExpectationNotMetError)\b/,
  javascript: /^/,
};

/** It says something, and at most leaves. */
function onlyLogs(branch: Code | undefined): boolean {
  const statements = statementsOf(branch).filter(({ kind }) => kind !== 'return');
  return statements.length > 0 && statements.every(isLog);
}

class BodyReader {
  readonly body: TestBody = { assertions: [], logged: [], exits: [], calls: [] };
  readonly #claims: ClaimReader;
  readonly #inlined: ReadonlySet<string>;
  readonly #model: SourceModel;
  /** Subtests are tests of their own. */
  readonly #subtestStarts: Set<number>;

  constructor(model: SourceModel, test: TestCase, subtestStarts: Set<number>, inlined: ReadonlySet<string>) {
    this.#claims = new ClaimReader((name) => valueAround(model, test, name));
    this.#inlined = inlined;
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
    if (isFailure(code) && context.guards.length === 0 && !context.isInCallback) this.#readRetries(context);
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

  /** Before a failure that is otherwise sure, as after a loop of tries, a return is the way to pass. */
  #readRetries(context: Context): void {
    for (const exit of this.body.exits.splice(0)) {
      const condition = exit.guards.at(-1);
      if (exit.kind === 'return' && condition && exit.guards.some(({ kind }) => kind === 'branch'))
        this.#assert(condition, this.#claims.holds(condition, true), context);
      else this.body.exits.push(exit);
    }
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
        this.read(branch, { ...context, guards: [...context.guards, isTrue ? condition : negationOf(condition)] });
      if (onlyLogs(branch))
        this.body.logged.push(...this.#claims.holds(condition, !isTrue).map((said) => ({ ...code, ...said })));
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
    const catchesFailures = SWALLOWS[this.#model.language]?.test(head) === true;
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
    const isOwn = this.#declaredNames().has(ownName(call));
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
    if (ENDS_WELL.test(callee) && (!condition || condition.name === '0')) this.#exit(code, 'return', context.guards);
    if (this.#model.language === 'rust' && macroReturns(this.#model, callee))
      this.#exit(code, 'return', [...context.guards, code]);
    const helper = context.isInHelper || !this.#inlined.has(ownName(code)) ? undefined : helperBody(this.#model, code);
    if (helper) {
      this.#readParts(code, context);
      this.read(helper, { ...context, isInCallback: true, isInHelper: true });
      return;
    }
    if (SKIPS_UNLESS.test(callee) && condition) {
      const isUnless = /(assumeTrue|Unless|IfNot)$/.test(callee);
      const guard = isUnless ? negationOf(condition) : /(assumeFalse|If|When)$/.test(callee) ? condition : code;
      this.#exit(code, 'skip', [...context.guards, guard]);
      return;
    }

    const [receiver, handler] = [code.parts[0]?.parts[0], code.parts[1]];
    // A promise's `catch` works as a `try` does.
    const isCaught =
      code.parts[0]?.name === 'catch' && receiver && handler?.kind === 'function' && this.#swallows(handler);
    if (isCaught) {
      this.read(receiver, { ...context, isSwallowed: true });
      this.read(handler, context);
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

/** The functions of the file itself that are `inlined` are read as if they were written in place of their calls. */
export function readTestBody(
  model: SourceModel,
  test: TestCase,
  body: Code | undefined = model.bodyOf(test),
  inlined: ReadonlySet<string> = new Set(),
): TestBody {
  const subtests = model.tests.filter(({ start }) => start > test.start && start < test.end);
  const reader = new BodyReader(model, test, new Set(subtests.map(({ start }) => start)), inlined);
  if (body) reader.read(body, { guards: [], isSwallowed: false, isInCallback: false });
  return reader.body;
}
