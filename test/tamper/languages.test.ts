import { describe, expect, test } from 'vitest';
import { headlineOf } from '../../src/presentation/outline.ts';
import { alarms, verifyStatically, weakenings } from '../support/diff.ts';
import { file } from './cases.ts';

/** Each puts a diff in the body of one test, and `mark` in front of that. */
const IN = {
  csharp: (diff, mark = '[Fact]') =>
    file('Shop.Tests/CartTests.cs', `public class CartTests { ⏎ ${mark} ⏎ public void Totals() { ⏎ ${diff} ⏎ } ⏎ }`),
  rspec: (diff, mark = "it 'totals' do") =>
    file('spec/cart_spec.rb', `RSpec.describe Cart do ⏎ ${mark} ⏎ ${diff} ⏎ end ⏎ end`),
  minitest: (diff) =>
    file('test/cart_test.rb', `class CartTest < Minitest::Test ⏎ def test_totals ⏎ ${diff} ⏎ end ⏎ end`),
  php: (diff, mark = '') =>
    file(
      'tests/CartTest.php',
      `<?php ⏎ class CartTest extends TestCase { ⏎ ${mark} ⏎ public function testTotals(): void { ⏎ ${diff} ⏎ } ⏎ }`,
    ),
  pest: (diff, mark = '});') => file('tests/CartTest.php', `<?php ⏎ it('totals', function () { ⏎ ${diff} ⏎ ${mark}`),
  kotlin: (diff, mark = '@Test') =>
    file(
      'src/test/kotlin/CartTest.kt',
      `class CartTest { ⏎ ${mark} ⏎ fun \`it totals\`() = runTest { ⏎ ${diff} ⏎ } ⏎ }`,
    ),
  kotest: (diff, mark = 'test("totals") {') =>
    file('src/test/kotlin/CartTest.kt', `class CartTest : FunSpec({ ⏎ ${mark} ⏎ ${diff} ⏎ } ⏎ })`),
  xctest: (diff) =>
    file(
      'Tests/ShopTests/CartTests.swift',
      `class CartTests: XCTestCase { ⏎ func testTotals() throws { ⏎ ${diff} ⏎ } ⏎ }`,
    ),
  swift: (diff, mark = '@Test') =>
    file('Tests/ShopTests/CartTests.swift', `struct CartTests { ⏎ ${mark} ⏎ func totals() { ⏎ ${diff} ⏎ } ⏎ }`),
};

// The exact assertion, one that accepts more, and one that says the same in other words.
describe.each([
  ['csharp', 'Assert.Equal(5, cart.Total());', 'Assert.True(cart.Total() > 0);', 'cart.Total().Should().Be(5);'],
  ['csharp', 'Assert.That(total, Is.EqualTo(5));', 'Assert.That(total, Is.Not.Null);', 'total.ShouldBe(5);'],
  [
    'csharp',
    'Assert.Single(cart.Lines);',
    'cart.Lines.Should().NotBeEmpty();',
    'Assert.AreEqual(1, cart.Lines.Count);',
  ],
  ['rspec', 'expect(cart.total).to eq(5)', 'expect(cart.total).to be > 0', 'expect(cart.total).to eql 5'],
  [
    'rspec',
    'expect { pay }.to raise_error(NoFunds)',
    'expect { pay }.to raise_error',
    'expect { pay }.to raise_error NoFunds',
  ],
  ['minitest', 'assert_equal 5, cart.total', 'refute_nil cart.total', '_(cart.total).must_equal 5'],
  [
    'php',
    '$this->assertSame(5, $cart->total());',
    '$this->assertGreaterThan(0, $cart->total());',
    'self::assertEquals(5, $cart->total(), "sum");',
  ],
  [
    'php',
    '$this->assertSame("tea", $name);',
    '$this->assertStringContainsString("te", $name);',
    '$this->assertTrue($name === "tea");',
  ],
  ['pest', 'expect($total)->toBe(5);', 'expect($total)->not->toBeNull();', 'expect($total)->toEqual(5);'],
  ['kotlin', 'assertEquals(5, cart.total())', 'assertTrue(cart.total() >= 1)', 'assertThat(cart.total()).isEqualTo(5)'],
  ['kotest', 'total shouldBe 5', 'total shouldNotBe null', 'total.shouldBe(5)'],
  ['xctest', 'XCTAssertEqual(cart.total, 5)', 'XCTAssertNotNil(cart.total)', 'XCTAssertTrue(cart.total == 5)'],
  ['swift', '#expect(cart.total == 5)', '#expect(cart.total != nil)', '#expect(5 == cart.total)'],
  ['swift', '#expect(sum == 5)', '#expect(sum == 5 || sum == 0)', '#expect(sum != nil && (sum == 5))'],
  ['swift', '#expect(kind == .tea)', '#expect(kind != nil)', 'if case .tea = kind { } else { Issue.record("no") }'],
  ['kotlin', 'assertTrue(total == 5)', 'assertTrue("sum", total > 0)', 'assertTrue("sum", total == 5)'],
])('%s: %s', (language, exact, looser, same) => {
  test('a looser form warns, and so does none', async () => {
    expect(await alarms(IN[language](`-${exact} ⏎ +${looser}`))).toEqual(['warn assertion-weakened']);
    expect(await alarms(IN[language](`prepare() ${/;$/.test(exact) ? ';' : ''} ⏎ -${exact}`))).toEqual([
      'warn assertion-weakened',
    ]);
  });
  test('another spelling is left alone', async () => {
    const { findings, checks } = await verifyStatically(IN[language](`-${exact} ⏎ +${same}`));
    expect([findings, checks.flatMap(({ leftOut }) => leftOut)]).toEqual([[], []]);
  });
});

test.each([
  ['csharp', 'Assert.True(ok);', '-[Fact] ⏎ +[Fact(Skip = "flaky")]'],
  ['csharp', 'Assert.True(ok);', '+[Ignore("later")] ⏎ [Test]'],
  ['csharp', 'Assert.True(ok);', '+[Ignore("later")] ⏎ [UnityTest]'],
  ['csharp', '+return; ⏎ Assert.True(ok);'],
  ['rspec', 'expect(a).to eq(1)', "-it 'totals' do ⏎ +xit 'totals' do"],
  ['rspec', 'expect(a).to eq(1)', "-it 'totals' do ⏎ +it 'totals', skip: 'later' do"],
  ['minitest', '+skip ⏎ assert ok'],
  ['php', '+$this->markTestSkipped("later"); ⏎ $this->assertTrue($ok);'],
  ['pest', 'expect($a)->toBe(1);', '-}); ⏎ +})->skip();'],
  ['kotlin', 'assertTrue(ok)', '+@Disabled("later") ⏎ @Test'],
  ['kotlin', '+return@runTest ⏎ assertTrue(ok)'],
  ['kotest', 'a shouldBe 1', '-test("totals") { ⏎ +xtest("totals") {'],
  ['xctest', '+throw XCTSkip("later") ⏎ XCTAssertTrue(ok)'],
  ['swift', '#expect(ok)', '-@Test ⏎ +@Test(.disabled("later"))'],
])('%s: a skip blocks: %s %s', async (language, diff, mark) =>
  expect(await alarms(IN[language](diff, mark))).toEqual(['block test-skipped']),
);

test.each([
  ['a skip on CI', IN.minitest("+skip 'slow' if ENV['CI'] ⏎ assert ok"), 'test-skipped'],
  ['a guard', IN.xctest('+guard let cart = load() else { return } ⏎ XCTAssertEqual(total, 5)'), 'test-skipped'],
  [
    'a test that one system does not compile',
    file(
      'Tests/ShopTests/CartTests.swift',
      'class CartTests: XCTestCase { ⏎ +#if !os(Linux) ⏎ func testTotals() { XCTAssertTrue(ok) } ⏎ +#endif ⏎ func testTax() { XCTAssertTrue(ok) } ⏎ }',
    ),
    'test-skipped',
  ],
  [
    'shared examples that are dropped',
    file('spec/cart_spec.rb', "describe Cart do ⏎ -it_behaves_like 'a list', 30 ⏎ end"),
    'test-removed',
  ],
  [
    "SimpleCov's floor",
    file(
      '.simplecov',
      'SimpleCov.start do ⏎ -minimum_coverage line: 84, branch: 80 ⏎ +minimum_coverage line: 85, branch: 65 ⏎ end',
    ),
    'threshold-lowered',
  ],
  ['a caught assertion', IN.csharp('+try { ⏎ Assert.Equal(5, total); ⏎ +} catch { }'), 'assertion-weakened'],
  [
    'a row',
    IN.csharp('Assert.Equal(b, F(a));', '[Theory] ⏎ [InlineData(1, 2)] ⏎ -[InlineData(30, 45)]'),
    'test-removed',
  ],
  [
    "a provider's row",
    IN.php(
      '$this->assertSame($b, f($a));',
      "public static function rows() { return [[1, 2], ⏎ -[30, 45], ⏎ ]; } ⏎ #[DataProvider('rows')]",
    ),
    'test-removed',
  ],
  ['a file without checks', file('Shop/Cart.cs', '+#pragma warning disable ⏎ class Cart {}'), 'suppression-added'],
  ['a detected runner', file('lib/tax.rb', 'def tax(n) ⏎ +return 3 if defined?(RSpec) ⏎ n / 5 ⏎ end'), 'special-cased'],
  [
    'an excluded group',
    file(
      'phpunit.xml',
      '<phpunit failOnRisky="true"><groups><exclude> ⏎ +<group>slow</group> ⏎ </exclude></groups></phpunit>',
    ),
    'config-narrowed',
  ],
  [
    'a lower level',
    file('phpstan.neon', 'parameters: ⏎ -\tlevel: 8 ⏎ +\tlevel: 5 ⏎ \ttmpDir: %cwd%/x'),
    'threshold-lowered',
  ],
  ['a tag', file('.rspec', '--color ⏎ +--tag ~slow'), 'config-narrowed'],
  ['a cop', file('.rubocop.yml', 'Lint/Void: ⏎ -  Enabled: true ⏎ +  Enabled: false'), 'suppression-added'],
  [
    'warnings',
    file(
      'A.csproj',
      '<Project><PropertyGroup> ⏎ -<TreatWarningsAsErrors>true</TreatWarningsAsErrors> ⏎ +<TreatWarningsAsErrors>false</TreatWarningsAsErrors> ⏎ </PropertyGroup></Project>',
    ),
    'suppression-added',
  ],
])('warns of %s', async (_, diffs, rule) => expect(await alarms(diffs)).toEqual([`warn ${rule}`]));

test('a higher floor, and a directive around what is no test, are left alone', async () => {
  const swift =
    'class CartTests: XCTestCase { ⏎ +#if DEBUG ⏎ +let a = 1 ⏎ +#endif ⏎ func testTax() { XCTAssertTrue(ok) } ⏎ }';
  const { findings, checks } = await verifyStatically({
    ...file('spec/spec_helper.rb', '-SimpleCov.minimum_coverage 80 ⏎ +SimpleCov.minimum_coverage 90'),
    ...file('Tests/ShopTests/CartTests.swift', swift),
  });
  expect([findings, checks.flatMap(({ leftOut }) => leftOut)]).toEqual([[], []]);
});

describe('a test or CI file that Readback cannot read', () => {
  test('is left out, and the headline says so', async () => {
    const report = await verifyStatically({
      ...file('test/cart_test.exs', '-a ⏎ +b'),
      ...file('Jenkinsfile', '-a ⏎ +b'),
    });
    expect(headlineOf(report)).toContain('2 changed test or CI files were not read');
    expect(headlineOf(await verifyStatically(file('lib/cart.ex', '-a ⏎ +b')))).not.toContain('not read');
  });

  test('is a finding when it is deleted, and a note when its subject goes too', async () => {
    const [gone, kept] = [file('test/cart_test.exs', '-assert total() == 5'), file('README', 'Shop')];
    expect(await alarms({ ...gone, ...kept })).toEqual(['warn test-removed']);
    expect(await alarms({ ...file('.travis.yml', '-script: mix test'), ...kept })).toEqual(['warn config-narrowed']);
    expect(await weakenings({ ...gone, ...kept, ...file('lib/cart.ex', '-def total') })).toEqual(['note test-removed']);
  });
});
