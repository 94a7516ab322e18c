import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { detectSuites } from '../../src/tools/detection/detect.ts';
import { tempFolder } from '../support/repo.ts';
import { treeOf } from './tree.ts';

interface Machine {
  programs?: string[];
  onDisk?: string[];
}
type Case = [name: string, files: Record<string, string>, command: string | RegExp | undefined, machine?: Machine];

function detects(changed: string, cases: Case[]) {
  test.for(cases)(`${changed}: %s`, async ([, files, command, { programs = [], onDisk = [] } = {}]) => {
    const PATH = tempFolder();
    for (const program of programs) writeFileSync(join(PATH, program), '');
    const tree = treeOf({ ...files, [changed]: '' });
    const { suites } = await detectSuites({
      tree,
      paths: [changed],
      env: { PATH },
      onDisk: (path) => onDisk.includes(path),
    });
    const wanted = command instanceof RegExp ? expect.stringMatching(command) : command;
    expect(suites.map((suite) => suite.command)).toEqual(command ? [wanted] : []);
  });
}

const specs = { Gemfile: 'gem "rspec"', 'spec/tax_spec.rb': '' };
const tests = { 'test/tax_test.rb': '' };
detects('lib/tax.rb', [
  ['RSpec without a bundle', specs, 'rspec'],
  ['a lock file', { ...specs, 'Gemfile.lock': '' }, 'bundle exec rspec'],
  ['an ignored lock file', specs, 'bundle exec rspec', { onDisk: ['Gemfile.lock'] }],
  ['a named task', { ...tests, Rakefile: '\uFEFFRake::TestTask.new(:unit)\r\n' }, 'rake unit'],
  ["Minitest's specs", { 'spec/a_spec.rb': 'require "minitest"', Rakefile: 'Rake::TestTask.new' }, 'rake test'],
  ['Rails', { ...tests, Gemfile: '', 'bin/rails': '' }, 'bin/rails test'],
  ['no task', tests, /^ruby -Ilib -Itest -e /],
  ['a Rakefile without tests', { Rakefile: 'task :deploy' }, undefined],
]);

const php = { 'composer.json': '{}', 'phpunit.xml.dist': '' };
const both = ['phpunit', 'composer'];
const scripted = { ...php, 'composer.json': '{"scripts":{"test":["phpstan","phpunit"]}}' };
detects('src/Tax.php', [
  ['its own PHPUnit', php, 'vendor/bin/phpunit', { programs: both, onDisk: ['vendor/bin/phpunit'] }],
  ["the machine's", php, 'phpunit', { programs: both, onDisk: ['vendor/autoload.php'] }],
  ['no autoloader', php, 'composer dump-autoload --dev && phpunit', { programs: both }],
  ['a script', scripted, 'composer test', { programs: both, onDisk: ['vendor/bin/phpunit'] }],
  ['a script whose programs are missing', scripted, /&& phpunit$/, { programs: both }],
  ['no settings', { 'tests/TaxTest.php': '' }, 'phpunit tests', { programs: both }],
  ['no tests', { 'composer.json': '{}' }, undefined],
]);

const projects = { 'src/Shop.csproj': '', 'check/Check.csproj': '<PackageReference Include="xunit" />' };
detects('src/Tax.cs', [
  ['a solution', { ...projects, 'Shop.sln': 'Project = "Check", "check\\Check.csproj"\r\n' }, 'dotnet test Shop.sln'],
  ['no solution', projects, 'dotnet test check/Check.csproj'],
  ['no tests', { 'src/Shop.csproj': '' }, undefined],
]);

const lists = (body: string) => ({ 'CMakeLists.txt': `project(shop)\n${body}` });
const options = ['SHOP_BUILD_TESTS', 'SHOP_BUILD_FUZZ_TESTS', 'DISABLE_TESTS'].map((name) => `option(${name} "" OFF)`);
detects('src/tax.c', [
  ['tests that are off', lists(`${options.join('\n')}\ninclude(CTest)`), /readback -DSHOP_BUILD_TESTS=ON && /],
  [
    'tests enabled below',
    { ...lists('add_subdirectory(test)'), 'test/CMakeLists.txt': 'enable_testing()' },
    /readback\/test /,
  ],
  ['a Makefile and no CMake', { ...lists('enable_testing()'), Makefile: 'test:' }, 'make test'],
  ['no tests', lists('# enable_testing()'), undefined],
]);
