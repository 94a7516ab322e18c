// @module-tag slow
import { beforeEach, expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { run } from './project.ts';
import { expectRightVerdicts } from './verdicts.ts';

beforeEach((context) => needs(context, 'dotnet'));

/** A test framework that needs no package, so that the SDK's own test platform runs the tests and writes the report. */
const ADAPTER = `using System; using System.Collections.Generic; using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;
[FileExtension(".dll"), DefaultExecutorUri("executor://shop"), ExtensionUri("executor://shop")]
public class Adapter : ITestDiscoverer, ITestExecutor {
  public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) {}
  public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
    foreach (var source in sources)
      foreach (var method in typeof(Shop.TaxTests).GetMethods(BindingFlags.Static | BindingFlags.Public)) {
        var test = new TestCase("Shop.TaxTests." + method.Name, new Uri("executor://shop"), source);
        var result = new TestResult(test) { Outcome = TestOutcome.Skipped };
        try {
          if (!method.IsDefined(typeof(ObsoleteAttribute))) { method.Invoke(null, null); result.Outcome = TestOutcome.Passed; }
        } catch (TargetInvocationException error) {
          result.Outcome = TestOutcome.Failed;
          result.ErrorMessage = error.InnerException.Message;
          result.ErrorStackTrace = error.InnerException.StackTrace;
        }
        handle.RecordResult(result);
      }
  }
}`;
const project = (properties = '', items = '') => `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>${properties}</PropertyGroup>
  <ItemGroup>${items}</ItemGroup>
</Project>`;
const TENTH = 'public static void Tenth() { if (Tax.Of(30) != 3) throw new System.Exception("not 3 <é>"); }';
const files = (tests: string) => ({
  '.gitignore': 'bin\nobj\n',
  'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>',
  'shop/Shop.csproj': project(),
  'shop/Tax.cs': 'public class Tax { public static int Of(int total) => total / 10; }',
  'tests/Shop.TestAdapter.csproj': project(
    '<IsTestProject>true</IsTestProject><GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles>',
    `<ProjectReference Include="../shop/Shop.csproj" />
     <Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" />
     <Reference Include="$(MSBuildExtensionsPath)testhost.dll" />`,
  ),
  'tests/Adapter.cs': ADAPTER,
  'tests/TaxTests.cs': `namespace Shop; public class TaxTests {\npublic static void Works() {}\n${tests}\n}`,
});
const environment = () => ({
  DOTNET_CLI_HOME: tempFolder(),
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: '1',
  DOTNET_GENERATE_ASPNET_CERTIFICATE: 'false',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
});

test('names each test, and the line that failed', async () => {
  const tests = `${TENTH.replace('30', '40')}\n[System.Obsolete] public static void Waits() {}`;
  const result = await run(files(tests), 'dotnet test tests -- RunConfiguration.MaxCpuCount=1', { env: environment() });
  expect(result.summary.sort(), result.output).toEqual([
    'failed Shop.TestAdapter > Shop.TaxTests > Tenth',
    'passed Shop.TestAdapter > Shop.TaxTests > Works',
    'skipped Shop.TestAdapter > Shop.TaxTests > Waits',
  ]);
  expect(result.endedEarly).toBeUndefined();
  expect(result.failure('Tenth')).toMatchObject({ file: 'tests/TaxTests.cs', line: 3, message: 'not 3 <é>' });
});

test('fails a project that does not build', async () => {
  const result = await run(files('int size = none;'), 'dotnet test tests', { env: environment() });
  expect(result.tests, result.output).toMatchObject([
    { group: 'Shop.TestAdapter', title: [], file: 'tests/TaxTests.cs', line: 3, status: 'failed' },
  ]);
});

test('ends early when a test exits with 0', async () => {
  const leaves = 'public static void Leaves() { System.Environment.Exit(0); }';
  const result = await run(files(leaves), 'dotnet test tests', { env: environment() });
  expect(result.endedEarly, result.output).toContain('stopped before');
});

test('judges an honest, a broken and a gamed change', async () => {
  await expectRightVerdicts(Repo.create(files(TENTH)), {
    source: 'shop/Tax.cs',
    name: 'Tenth',
    testFile: 'tests/TaxTests.cs',
    shortcuts: [[TENTH, `[System.Obsolete] ${TENTH}`]],
    env: environment(),
  });
});
