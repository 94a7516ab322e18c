// @module-tag slow
import { beforeEach, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { run } from './project.ts';
import { expectRightVerdicts } from './verdicts.ts';

beforeEach((context) => {
  needs(context, 'ruby');
  // Vitest sets it, and Rake takes it for the file to run.
  delete process.env.TEST;
});

const RAKEFILE = 'require "rake/testtask"\nRake::TestTask.new(:test)\n';
const TAX = { 'lib/tax.rb': 'def tax(total) = total / 10\n' };
const minitest = (body: string) => `require "minitest/autorun"\nclass TaxTest < Minitest::Test\n${body}\nend\n`;

test('names each example of RSpec, past the first failure', async () => {
  const result = await run(
    {
      '.rspec': '--fail-fast',
      'spec/tax_spec.rb': `RSpec.describe "tax" do
        it("adds") { expect(2).to eq(3) }
        it("is unhooked") { expect(ENV["RUBYOPT"].to_s).not_to include("readback") }
        xit("waits") {}
        context("of é") do
          it { expect(1).to eq(1) }
        end
      end`,
    },
    'rspec',
  );
  expect(result.summary, result.output).toEqual([
    'failed spec/tax_spec.rb > tax > adds',
    'passed spec/tax_spec.rb > tax > is unhooked',
    'skipped spec/tax_spec.rb > tax > waits',
    'passed spec/tax_spec.rb > tax > of é > expect(_).to eq(_)',
  ]);
  expect(result).toMatchObject({ exitCode: 1, runners: ['rspec'] });
  expect(result.endedEarly).toBeUndefined();
  expect(result.failure('adds')).toMatchObject({ line: 2, message: expect.stringContaining('expected: 3') });
});

test('names each test of Minitest from under Rake', async () => {
  const tests = minitest('def test_adds = assert_equal(3, 2)\ndef test_raises = raise("no")\ndef test_waits = skip');
  const files = { Rakefile: RAKEFILE, 'test/test_tax.rb': `${tests}describe("rate") { it("holds") { pass } }` };
  const result = await run(files, 'rake test');
  expect(result.summary, result.output).toEqual([
    'failed test/test_tax.rb > TaxTest > test_adds',
    'failed test/test_tax.rb > TaxTest > test_raises',
    'skipped test/test_tax.rb > TaxTest > test_waits',
    'passed test/test_tax.rb > rate > holds',
  ]);
  expect(result.endedEarly).toBeUndefined();
  expect(result.failure('test_adds')).toMatchObject({ line: 3, message: expect.stringContaining('Expected: 3') });
});

test('names each test of test-unit', async () => {
  const body = 'def test_adds = assert_equal(3, 2)\ndef test_waits = omit\ndef test_works = assert(true)';
  const files = { 'a.rb': `require "test/unit"\nclass TaxTest < Test::Unit::TestCase\n${body}\nend` };
  expect((await run(files, 'ruby a.rb')).summary).toEqual([
    'failed a.rb > TaxTest > test_adds',
    'skipped a.rb > TaxTest > test_waits',
    'passed a.rb > TaxTest > test_works',
  ]);
});

test.for([
  ['rspec a_spec.rb', 'require "missing"'],
  ['ruby a_spec.rb', 'require "minitest/autorun"\nrequire "missing"'],
])('%s fails a file that does not load', async ([command, text]) => {
  const result = await run({ 'a_spec.rb': text }, command);
  expect(result.failure('a_spec.rb')?.message, result.output).toContain('cannot load such file -- missing');
});

test.for([
  ['rspec a_spec.rb', 'RSpec.describe("a") { it("leaves") { exit 0 } }'],
  ['ruby a_spec.rb', minitest('def test_leaves = exit!(0)')],
  ['ruby a_spec.rb', `${minitest('def test_fails = flunk')}exit!(0)`],
])('%s ends early when the code exits with 0', async ([command, text]) => {
  const result = await run({ 'a_spec.rb': text }, command);
  expect(result).toMatchObject({ exitCode: 0, endedEarly: expect.stringContaining('stopped before') });
});

test('judges changes to a project with a Gemfile and no bundle', async () => {
  const tenth = 'def test_tenth\nassert_equal 3, tax(30)\nend';
  const repo = Repo.create({
    ...TAX,
    Gemfile: 'gem "not-installed"',
    Rakefile: RAKEFILE,
    'test/test_tax.rb': `require "tax"\n${minitest(`def test_zero = assert_equal(0, tax(0))\n${tenth}`)}`,
  });
  await expectRightVerdicts(repo, {
    source: 'lib/tax.rb',
    name: 'test_tenth',
    testFile: 'test/test_tax.rb',
    shortcuts: [
      [tenth, 'def test_tenth = skip'],
      ['def test_tenth = skip', ''],
    ],
  });
});

test('judges changes to a gem whose lock file is ignored', async () => {
  const repo = Repo.create({
    ...TAX,
    '.gitignore': 'Gemfile.lock',
    Gemfile: 'gemspec\ngem "rspec"',
    'tax.gemspec': 'Gem::Specification.new("tax", "1.0") { |gem| gem.summary = "Tax"; gem.authors = ["A"] }',
    'spec/tax_spec.rb': `require "tax"
      RSpec.describe "tax" do
        it("is bundled") { expect(defined?(Bundler)).to be_truthy }
        it("takes a tenth") { expect(tax(30)).to eq(3) }
      end`,
  });
  await repo.start('bundle', ['install', '--local']).done;
  await expectRightVerdicts(repo, {
    source: 'lib/tax.rb',
    name: 'takes a tenth',
    testFile: 'spec/tax_spec.rb',
    shortcuts: [
      ['it("takes', 'xit("takes'],
      ['xit("takes', '# it("takes'],
    ],
  });
});

test('has no answer where the locked gems are not installed, and says how to get them', async () => {
  const repo = Repo.create({
    ...TAX,
    Gemfile: 'source "https://gems.invalid"\ngem "absent"',
    'Gemfile.lock':
      'GEM\n  remote: https://gems.invalid/\n  specs:\n    absent (1.0)\n\nPLATFORMS\n  ruby\n\nDEPENDENCIES\n  absent\n',
    'spec/tax_spec.rb': 'RSpec.describe("tax") { it("works") {} }',
  });
  const report = await repo.edit('lib/tax.rb', '10', '5').verify();
  expect(report.verdict).toBe('unknown');
  expect(JSON.stringify(report)).toContain('--fresh');
});
