// @module-tag slow
import { beforeEach, expect, test } from 'vitest';
import { needs } from '../support/toolchains.ts';
import { run } from './project.ts';

beforeEach((context) => needs(context, 'cargo'));

const manifest = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
const crate = (source: string) => ({ 'Cargo.toml': manifest('shop'), 'src/lib.rs': source });

test('reports every target of a workspace, past a failure and --quiet', async () => {
  const files = {
    'Cargo.toml': '[workspace]\nmembers = ["a", "b"]\nresolver = "2"\n',
    'a/Cargo.toml': manifest('a'),
    'a/src/lib.rs': `/// \`\`\`\n/// a::price();\n/// \`\`\`\npub fn price() {}
      #[cfg(test)] mod tests {
        #[test] fn adds() { println!("test quoted ... ok"); assert_eq!(2, 3); }
        #[test] #[ignore = "slow"] fn later() {}
        #[test] #[should_panic] fn panics() { panic!() }
      }`,
    'a/tests/api.rs': '#[test] fn works() {}',
    'b/Cargo.toml': manifest('b'),
    'b/src/lib.rs': '',
    'b/tests/api.rs': '#[test] fn works() { assert!(std::env::var("NODE_OPTIONS").is_err()); }',
  };
  const result = await run(files, 'cargo test --workspace --quiet', { offline: true });
  expect(result.summary, result.output).toEqual([
    'passed a (doc-tests) > a/src/lib.rs > price',
    'failed a/src/lib.rs > tests > adds',
    'skipped a/src/lib.rs > tests > later',
    'passed a/src/lib.rs > tests > panics',
    'passed a/tests/api.rs > works',
    'passed b/tests/api.rs > works',
  ]);
  expect(result.failure('adds')).toMatchObject({
    file: 'a/src/lib.rs',
    line: 6,
    message: expect.stringContaining('left: 2'),
  });
  expect(result.exitCode).toBe(101);
  expect(result.endedEarly ?? result.hollow).toBeUndefined();
  expect(result.output).not.toContain('"reason"');
});

test('reads results that the tests print over', { tags: 'everyday' }, async () => {
  const source = '#[test] fn a() { print!("noise"); } #[test] fn b() { print!("ok, noise"); panic!(); }';
  const result = await run(crate(source), 'cargo test --verbose --lib -- --nocapture --test-threads=1');
  expect(result.summary, result.output).toEqual(['passed src/lib.rs > a', 'failed src/lib.rs > b']);
  expect(result.endedEarly).toBeUndefined();
});

test('ends early when a test exits with 0', async () => {
  const result = await run(crate('#[test] fn leaves() { std::process::exit(0) }'), 'cargo test');
  expect(result).toMatchObject({ exitCode: 0, tests: [], endedEarly: expect.stringContaining('stopped before') });
});

test("fails a crate that does not compile, in the compiler's words", async () => {
  const result = await run(crate('pub fn a() { missing() }'), 'cargo test');
  expect(result.summary, result.output).toEqual(['failed shop']);
  expect(result.failure('shop')).toMatchObject({
    file: 'src/lib.rs',
    line: 1,
    message: expect.stringContaining('cannot find function'),
  });
});
