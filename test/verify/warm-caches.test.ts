// @module-tag slow
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';

const namesUnder = (folder) => readdirSync(folder, { recursive: true }).map(String).sort();

test("Go starts from the person's build cache, and leaves it as it was", async (context) => {
  needs(context, 'go');
  needs(context, 'bubblewrap');
  const env = { GOCACHE: tempFolder() };
  const repo = Repo.create({
    'go.mod': 'module example.com/shop\n\ngo 1.21\n',
    'tax.go': 'package shop\n\nfunc Tax() int { return 1 }\n',
    'tax_test.go':
      'package shop\n\nimport "testing"\n\nfunc TestTax(t *testing.T) {\n\tif Tax() != 1 {\n\t\tt.Fail()\n\t}\n}\n',
  });
  expect((await repo.start('go', ['test', './...'], { env }).done).code).toBe(0);
  const before = namesUnder(env.GOCACHE);
  expect((await repo.edit('tax.go', 'return 1', 'return 2').verify([], { env })).verdict).toBe('block');
  expect(namesUnder(env.GOCACHE)).toEqual(before);
  // `lower` is the overlay's link to the person's cache.
  const isCompiled = (name) => name.endsWith('-d') && !name.includes('/lower/');
  expect(namesUnder(repo.home).filter(isCompiled).length).toBeLessThan(before.filter(isCompiled).length / 4);
});

test("Cargo starts from the person's compiled dependencies, and never from their own crate", async (context) => {
  needs(context, 'cargo');
  const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const rates = Repo.create({ 'Cargo.toml': manifest('rates'), 'src/lib.rs': 'pub const RATE: i32 = 1;\n' });
  const repo = Repo.create({
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': `${manifest('shop')}\n[dependencies]\nrates = { git = "file://${rates.root}" }\n`,
    'src/lib.rs': 'pub fn tax() -> i32 { rates::RATE }\n\n#[test]\nfn taxes() { assert_eq!(tax(), 1); }\n',
  });
  const env = { CARGO_HOME: tempFolder() };
  expect((await repo.start('cargo', ['test'], { env }).done).code).toBe(0);
  const builtAt = (folder) => {
    const library = namesUnder(folder).find((name) => /librates-\w+\.rlib$/.test(name));
    return Math.floor(statSync(join(folder, String(library))).mtimeMs / 100);
  };
  repo.edit('src/lib.rs', 'rates::RATE', 'rates::RATE + 1').shell('touch -t 200001010000 src/lib.rs');
  expect((await repo.verify([], { env })).rulesOf('tests')).toEqual(['block tests/failing']);
  expect(builtAt(repo.home)).toBeCloseTo(builtAt(repo.path('target')), -1);
});
