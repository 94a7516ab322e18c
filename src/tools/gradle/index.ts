import { outOfTotal } from '../summaries/summary.ts';
import { kindOfGoals, type TestTool } from '../test-tool.ts';

const GOALS = {
  test: /(^|:)(test|check|build)$|[a-z]Test$/,
  lint: /Check$|^(lint|detekt|checkstyle)/,
  build: /assemble$/,
};

export const gradle: TestTool = {
  name: 'gradle',
  language: 'java',
  recognise: (program, args) =>
    /^gradlew?$/.test(program) ? { kind: kindOfGoals(args, GOALS), tool: 'gradle' } : undefined,
  operands: 'goals',
  options: { filter: /^gradle --tests$/, skipsTask: /^gradle (-x|--exclude-task)$/ },
  settings: {
    files: /\.gradle(\.kts)?$/,
    harness: /^((build|settings)\.gradle(\.kts)?|gradle\.properties)$/,
    firstOnesNarrow: 'old-file',
    keys: {
      ignoresFailures: /^gradle\.(.*\.)?[tT]est\.(ignoreFailures|setIgnoreFailures)$/,
      ignoresFindings: /^gradle\..*[iI]gnoreFailures$/,
      failsOnFindings: /^gradle\..*\.(abortOnError|failOnViolation)$/,
      runsTests: /^gradle\.(.*\.)?[tT]est\.(enabled|isEnabled|onlyIf)$/,
      filtersTests: /^gradle\..*\.exclude(Tags|Categories)$/,
      floor: /^gradle\..*\.(minimum|minValue|minBound|mutationThreshold|coverageThreshold)$/,
      ceiling: /^gradle\..*\.max(Warnings|Errors)$/,
      'tests-excludes-class': /^gradle\.(.*\.)?[tT]est\.(filter\.)?exclude(TestsMatching)?$/,
      'tests-includes-class': /^gradle\.(.*\.)?[tT]est\.(filter\.)?include(TestsMatching)?$/,
    },
  },
  summary: [[/^\d+ tests? completed, \d+ failed/, outOfTotal]],
  load: {
    runner: () => import('./runner.ts'),
    detection: () => import('./detection.ts'),
    links: () => import('./links.ts'),
    modules: () => import('./modules.ts'),
  },
};
