import { posix } from 'node:path';
import { shellQuote } from '../../core/shell-quote.ts';
import { type Ecosystem, foldersAbove, type ProjectFiles } from '../detection/project-files.ts';

const GEMFILES = ['Gemfile', 'gems.rb'];
const RAKEFILES = ['Rakefile', 'rakefile', 'Rakefile.rb', 'rakefile.rb'];
const MANIFEST = /^(Gemfile|gems\.rb|[Rr]akefile(\.rb)?|\.rspec|.+\.gemspec)$/;
const TEST_FILE = /(^|\/)(test_[^/]+|[^/]+_test|spec_[^/]+|[^/]+_spec)\.rb$/;
const HELPER = /(^|\/)(test|spec)_helper\.rb$/;
/** Into the copy, since the person's gems cannot be written to. */
const INSTALL = 'bundle config set --local path vendor/bundle && bundle install';

async function textOf(projectFiles: ProjectFiles, folder: string, paths: string[]): Promise<string> {
  const whole = paths.map((path) => posix.join(folder, path));
  const texts = whole.map((path) => projectFiles.text(posix.dirname(path).replace(/^\.$/, ''), posix.basename(path)));
  return (await Promise.all(texts)).join('\n').replace(/^\s*#.*/gm, '');
}

async function filesIn(projectFiles: ProjectFiles, folder: string, subfolders: RegExp): Promise<string[]> {
  return (await projectFiles.files(folder, subfolders)).map((path) => posix.relative(folder, path));
}

/** `bundle install` always leaves a lock file. Without one, the person runs the gems of the machine. */
async function usesBundler(projectFiles: ProjectFiles, project: string): Promise<boolean> {
  const [folder] = await projectFiles.holding(project, ...GEMFILES);
  if (folder === undefined) return false;
  const locks = ['Gemfile.lock', 'gems.locked'];
  return (
    projectFiles.fresh ||
    (await projectFiles.has(folder, ...locks)) ||
    locks.some((name) => projectFiles.onDisk(posix.join(folder, name)))
  );
}

/** Files named `*_spec.rb` may be Minitest's too. */
async function usesRspec(projectFiles: ProjectFiles, folder: string, specs: string[]): Promise<boolean> {
  if (await projectFiles.has(folder, '.rspec')) return true;
  if (specs.length === 0) return false;
  const manifests = (await projectFiles.list(folder)).filter((name) => MANIFEST.test(name));
  const text = await textOf(projectFiles, folder, [...manifests, 'spec/spec_helper.rb', ...specs.slice(0, 1)]);
  return /rspec/i.test(text) || !/minitest|test[-/]unit|bacon/i.test(text);
}

async function rakeTask(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  if (!(await projectFiles.has(folder, ...RAKEFILES))) return undefined;
  const parts = (await filesIn(projectFiles, folder, /^(rakelib|tasks)\/$/)).filter((path) => path.endsWith('.rake'));
  const text = await textOf(projectFiles, folder, [...RAKEFILES, ...parts]);
  if (/\btask[ (]+(:test\b|["']test["']|test:)|\bHoe\.spec\b/.test(text)) return 'test';
  const names = [...text.matchAll(/TestTask\.(?:new|create)(?:[ (]+(?:[:"'](\w+)|(\w+):))?/g)].map(
    ([, plain, withNeeds]) => plain ?? withNeeds ?? 'test',
  );
  if (names.length === 0) return undefined;
  // A task in a namespace has a longer name than the one that is written.
  if (/^\s+(\w+::)?TestTask\./m.test(text) && /^\s*namespace[ (]+[:"'](test|spec)/m.test(text)) return 'default';
  return names.includes('test') ? 'test' : names[0];
}

/** Without a task for it, every test file is loaded into one process, as Rake would. */
function loadAll(tests: string[]): string {
  const folders = [...new Set(tests.map((path) => (path.includes('/') ? path.replace(/\/.*/, '') : '.')))];
  const patterns = folders.map((name) => `${name === '.' ? '' : `${name}/**/`}{test_*,*_test,spec_*,*_spec}.rb`);
  const script = `Dir[${patterns.map((pattern) => `"${pattern}"`).join(', ')}].sort.each { |file| require "./#{file}" }`;
  return `ruby -Ilib ${folders.map((name) => `-I${name}`).join(' ')} -e ${shellQuote(script)}`;
}

async function commandIn(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  const files = await filesIn(projectFiles, folder, /^(tests?|spec)\/$/);
  const all = files.filter((path) => TEST_FILE.test(path) && !HELPER.test(path));
  const specs = all.filter((path) => /^spec\/.*_spec\.rb$/.test(path));
  const hasRspec = await usesRspec(projectFiles, folder, specs);
  const tests = all.filter((path) => !(hasRspec && /^spec\/|_spec\.rb$/.test(path)));
  const exec = (await usesBundler(projectFiles, folder)) ? 'bundle exec ' : '';
  const commands = hasRspec ? [`${exec}rspec`] : [];
  // A Rakefile alone does not make a Ruby project, and beside RSpec its `test` is mostly another name for that.
  if (tests.length === 0 && (hasRspec || !files.some((path) => /\/.*\.rb$/.test(path)))) return commands[0];
  const task = await rakeTask(projectFiles, folder);
  if (await projectFiles.has(posix.join(folder, 'bin'), 'rails')) commands.push('bin/rails test');
  else if (task) commands.push(`${exec}rake ${task}`);
  else if (tests.length > 0) commands.push(`${exec}${loadAll(tests)}`);
  return commands.join(' && ') || undefined;
}

export const ecosystem: Ecosystem = {
  owns: /\.(rb|rake|gemspec|erb|haml|slim|jbuilder|ru)$|(^|\/)(Gemfile(\.lock)?|[Rr]akefile|\.rspec)$/,
  install: async (projectFiles, folder) => ((await projectFiles.has(folder, ...GEMFILES)) ? INSTALL : undefined),

  async suiteFor(projectFiles, changed) {
    for (const folder of foldersAbove(changed)) {
      // The application that an engine's tests run in has a Rakefile and no tests of its own.
      const isProject = folder === '' || (await projectFiles.list(folder)).some((name) => MANIFEST.test(name));
      const command = isProject && (await projectFiles.once(`ruby ${folder}`, () => commandIn(projectFiles, folder)));
      if (!command) continue;
      const hasGemfile = (await projectFiles.holding(folder, ...GEMFILES)).length > 0;
      return { folder, command, ...(hasGemfile && { install: INSTALL }) };
    }
    return undefined;
  },
};
