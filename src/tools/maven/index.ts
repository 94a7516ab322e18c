import { outOfTotal } from '../summaries/summary.ts';
import { kindOfGoals, type TestTool } from '../test-tool.ts';

const GOALS = { test: /^(test|verify|package|install|integration-test)$/, lint: /:check$/, build: /compile$/ };

export const maven: TestTool = {
  name: 'maven',
  program: 'mvn',
  language: 'java',
  recognise: (program, args) =>
    /^mvn[wd]?$/.test(program) ? { kind: kindOfGoals(args, GOALS), tool: 'mvn' } : undefined,
  operands: 'goals',
  options: {
    filter: /^mvn (-D(it\.)?test|-DexcludedGroups|-pl)$/,
    off: /^mvn -D(skipTests|maven\.test\.skip)$/,
    lenient: / (-Dmaven\.test\.failure\.ignore|-DtestFailureIgnore|--fail-never|-fn)$/,
  },
  settings: {
    files: /^pom\.xml$/,
    harness: /^(pom\.xml|maven\.config)$/,
    firstOnesNarrow: 'old-file',
    keys: {
      ignoresFailures: /^maven\..*(testFailureIgnore|maven\.test\.failure\.ignore)$/,
      failsOnFindings:
        /^maven\..*(checkstyle|pmd|spotbugs|jacoco|enforcer|compiler).*\.(fails?On(Violation|Error|Warning)|haltOnFailure)$/,
      skipsTests:
        /^maven\.(properties\.(skipTests|skipITs|maven\.test\.skip)|build\..*(surefire|failsafe).*\.skip(Tests|ITs|Exec)?)$/,
      skipsCheck: /^maven\.(properties|build)\..*(checkstyle|pmd|spotbugs|jacoco).*\.skip$/,
      filtersTests: /^maven\.build\..*\.excludedGroups$/,
      floor: /^maven\..*\.(minimum|minValue|minBound|mutationThreshold|coverageThreshold)$/,
      ceiling: /^maven\..*\.(maxAllowedViolations|limit\.maximum)$/,
      'coverage-excludes-class': /^maven\..*jacoco.*\.exclude$/,
      'tests-includes-glob': /^maven\.modules\.module$/,
      'tests-excludes-class': /^maven\.build\..*(surefire|failsafe).*\.exclude$/,
      'tests-includes-class': /^maven\.build\..*surefire.*\.include$/,
    },
  },
  summary: [[/^(\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$/, outOfTotal]],
  load: {
    runner: () => import('./runner.ts'),
    detection: () => import('./detection.ts'),
    modules: () => import('./modules.ts'),
  },
};
