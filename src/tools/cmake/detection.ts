import { posix } from 'node:path';
import type { Ecosystem, ProjectFiles } from '../detection/project-files.ts';
import type { Suite } from '../results/test-run.ts';

/** No person's build has this name, so none is taken for the copy's. */
const BUILD = 'build-readback';
const TEST_FOLDER = /^(unit[-_]?)?test(s|ing)?\/$/i;
const ENABLES_TESTS = /\benable_testing\s*\(|\binclude\s*\(\s*CTest\s*\)/i;
const ADDS_TESTS = /\b(add_test|\w+_discover_tests|gtest_add_tests)\s*\(/i;
const OPTION = /\b(?:cmake_dependent_)?option\s*\(\s*([\w${}-]+)\s+(?:"[^"]*"\s*)?([^\s)]*)/gi;
/** `BUILD_TESTS`, `FOO_ENABLE_UNIT_TESTING`, `FOO_TEST`; not `FOO_BUILD_FUZZ_TESTS` or `DISABLE_TESTS`. */
const TEST_OPTION =
  /^(?!.*(DISABLE|SKIP|NO|WITHOUT)_)([\w-]+?_(?=BUILD|ENABLE|WITH)|[a-z\d-]+_)?((BUILD|ENABLE|WITH)_?)?(UNIT_?)?TEST(S|ING)?$/i;
const TEST_TARGET = /\badd_custom_target\s*\(\s*((?:build[-_]?)?(?:unit[-_]?)?tests)\b(?![^)]*\bCOMMAND\b)/i;

async function listsIn(projectFiles: ProjectFiles, folder: string): Promise<string> {
  return (await projectFiles.text(folder, 'CMakeLists.txt')).replace(/^\s*#.*/gm, '');
}

/** Libraries mostly leave their tests out until they are asked for. */
function switchesIn(lists: string): string[] {
  const project = /\bproject\s*\(\s*([\w-]+)/i.exec(lists)?.[1] ?? '';
  const declared = [...lists.matchAll(OPTION)].map(([, name = '', value = '']) => ({
    name: name.replace(/\$\{PROJECT_NAME\}/, project),
    isOn: /^(ON|TRUE|YES|1)$/i.test(value),
  }));
  const names = declared.filter(({ name, isOn }) => !isOn && TEST_OPTION.test(name)).map(({ name }) => name);
  return [...new Set(names)].map((name) => `-D${name}=ON`);
}

async function suiteIn(projectFiles: ProjectFiles, folder: string): Promise<Suite | undefined> {
  const top = await listsIn(projectFiles, folder);
  const subfolders = (await projectFiles.list(folder)).filter((name) => TEST_FOLDER.test(name));
  const tests = subfolders[0]?.slice(0, -1) ?? '';
  const inner = tests && (await listsIn(projectFiles, posix.join(folder, tests)));
  const both = `${top}\n${inner}`;
  if (!ENABLES_TESTS.test(both) && !ADDS_TESTS.test(both)) return undefined;

  const isIncluded = new RegExp(String.raw`add_subdirectory\s*\([^)]*\b${tests}\b`, 'i').test(top);
  const isOwnProject = !isIncluded && !ADDS_TESTS.test(top) && /\bproject\s*\(/i.test(inner);
  // CTest sees only the tests at or below the folder that enables them.
  const isEnabledBelow = !isOwnProject && !ENABLES_TESTS.test(top) && ENABLES_TESTS.test(inner);
  const configure = [`cmake -S ${isOwnProject ? tests : '.'} -B ${BUILD}`, ...switchesIn(top)].join(' ');
  const target = TEST_TARGET.exec(both)?.[1];
  const build = `cmake --build ${BUILD} -j "$(getconf _NPROCESSORS_ONLN)"${target ? ` --target all ${target}` : ''}`;
  const run = `ctest --test-dir ${isEnabledBelow ? `${BUILD}/${tests}` : BUILD} --output-on-failure`;
  // Configuring is when FetchContent downloads.
  return { folder, command: `${configure} && ${build} && ${run}`, install: configure };
}

export const ecosystem: Ecosystem = {
  owns: /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|inl|ipp|cu|cmake)$|(^|\/)CMakeLists\.txt$/,
  // A command from the settings configures a build folder of its own.
  install: async () => undefined,

  async suiteFor(projectFiles, changed) {
    for (const folder of (await projectFiles.holding(changed, 'CMakeLists.txt')).reverse()) {
      // Many projects can be built either way.
      if (!projectFiles.program('cmake') && (await projectFiles.has(folder, 'Makefile'))) return undefined;
      if (!/\bproject\s*\(/i.test(await listsIn(projectFiles, folder))) continue;
      const suite = await suiteIn(projectFiles, folder);
      if (suite) return suite;
    }
    return undefined;
  },
};
