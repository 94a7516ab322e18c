import type { Code } from './code.ts';
import type { Span } from './source-text.ts';

export type { Span };

/** Those in which Readback can also break code on purpose. */
export type BreakableId = 'javascript' | 'python' | 'go' | 'rust' | 'java';
export type LanguageId = BreakableId | 'csharp' | 'kotlin' | 'php' | 'ruby' | 'swift';

/** A marker that changes whether a test runs or can fail. */
export interface Mark extends Span {
  effect: 'skip' | 'expected-failure' | 'expected-panic' | 'focus';
  /** Absent when it always applies. */
  condition?: string;
}

/** A comment, attribute or annotation that keeps a linter, a type checker or coverage from looking. */
export interface Suppression extends Span {
  /** Such as `eslint-disable` or `allow`. */
  directive: string;
  /** Empty when it silences every rule. */
  rules: string[];
  scope: 'line' | 'item' | 'file';
  isExplained: boolean;
}

export interface TestCase extends Span {
  /** Its own, and those of its suites and its file. */
  marks: Mark[];
  /** A function that tests call, which is read as if it were one. */
  isHelper?: boolean;
  /** Enclosing suites (describe blocks, classes, modules, parent tests), then the test's own name. */
  title: string[];
  /** The body's tokens, without comments or layout, for matching a test that moved or was renamed. */
  tokens: string[];
}

/** A function, method, type, field, constant or variant that code outside it can name. Never a local. */
export interface Declaration extends Span {
  name: string;
}

/** What Readback knows about one source file, in the same terms for every language. */
export interface SourceModel {
  language: LanguageId;
  /** In source order. A span includes the test's decorators, attributes or annotations. */
  tests: TestCase[];
  /** Outside test code. */
  declarations: Declaration[];
  /** Named functions and methods with a body, in tests too. */
  functions: Declaration[];
  /** Variables and constants that are given a value outside any test. `scope` is the function around one. */
  bindings: (Declaration & { scope?: Span })[];
  suppressions: Suppression[];
  /** Import statements. */
  imports: Span[];
  comments: Span[];
  /** Test code inside a source file: Rust's `#[cfg(test)]` items and free `#[test]` functions, attributes included. */
  inlineTests: Span[];
  /** The first line that the parser could not read, if any. The rest of the model is then best effort. */
  syntaxErrorLine?: number;
  /** The text with its comments blanked. */
  code: string;
  bodyOf(test: TestCase): Code | undefined;
  /** With its title, decorators and options. */
  wholeOf(test: TestCase): Code | undefined;
  /** Takes one of `bindings`. */
  valueFor(binding: Declaration): Code | undefined;
  /** Takes one of `functions`. */
  definitionOf(declared: Declaration): Code | undefined;
  /** The top-level statement that holds an offset. */
  statementAt(offset: number): Code | undefined;
}

export interface ParsedFile {
  path: string;
  text: string;
  model: SourceModel;
}
