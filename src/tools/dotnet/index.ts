import { numberIn } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const dotnet: TestTool = {
  name: 'dotnet',
  language: 'csharp',
  operands: 'goals',
  commands: { test: /^dotnet test$/, build: /^dotnet build$/ },
  options: {
    filter: /^dotnet test --filter$/,
    off: /^dotnet test (-t|--list-tests)$/,
    takesValue: /^dotnet test (-[lv]|--(configuration|logger|verbosity|results-directory|collect))$/,
  },
  settings: {
    files: /\.(csproj|runsettings)$|^Directory\.Build\.props$/,
    firstOnesNarrow: 'old-file',
    keys: {
      runsTests: /^dotnet\.PropertyGroup\.IsTestProject$/,
      strictness:
        /^dotnet\.PropertyGroup\.(TreatWarningsAsErrors|EnableNETAnalyzers|RunAnalyzers|EnforceCodeStyleInBuild)$/,
      filtersTests: /^dotnet\..*\.(VSTest)?TestCaseFilter$/,
      floor: /^dotnet\..*\.Threshold$/,
      'tests-excludes-glob': /^dotnet\.ItemGroup\.Compile\.Remove$/,
    },
    harness: /\.(slnx?|slnf|runsettings)$|^(Directory\.Build\.(props|targets)|xunit\.runner\.json)$/,
  },
  summary: [
    [
      /^(Passed|Failed)! +- Failed: +\d/,
      (line) => ({ passed: numberIn(line, /Passed: +(\d+)/), failed: numberIn(line, /Failed: +(\d+)/) }),
    ],
  ],
  load: { runner: () => import('./runner.ts'), detection: () => import('./detection.ts') },
};
