export type LanguageId = 'javascript' | 'python' | 'go' | 'rust' | 'java';

/** A stretch of a file. Offsets index the JavaScript string; lines start at 1. */
export interface Span {
  start: number;
  end: number;
  line: number;
  endLine: number;
}

export interface TestCase extends Span {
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
  /** Import statements. */
  imports: Span[];
  comments: Span[];
  /** Test code inside a source file: Rust's `#[cfg(test)]` items and free `#[test]` functions, attributes included. */
  inlineTests: Span[];
  /** The first line that the parser could not read, if any. The rest of the model is then best effort. */
  syntaxErrorLine?: number;
}
