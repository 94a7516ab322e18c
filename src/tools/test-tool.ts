import type { LanguageId } from '../languages/model/source-model.ts';
import type { CheckKind } from '../platform/shell/command.ts';
import type { Ecosystem, Links, Modules } from './detection/project-files.ts';
import type { Setting } from './manifests/tool-settings.ts';
import type { Runner } from './results/runner.ts';
import type { SummaryRule } from './summaries/summary.ts';

/** Each is held against `TOOL OPTION`. Leave the tool out, and it also counts behind a script that cannot be read. */
export interface Options {
  /** Picks tests by the name, marker or target that follows. */
  filter?: RegExp;
  /** Picks tests, and takes no value. */
  filterFlag?: RegExp;
  /** Takes paths to run. */
  paths?: RegExp;
  /** Without it, less is checked. */
  breadth?: RegExp;
  /** With it, no test runs. */
  off?: RegExp;
  /** Leaves out the task that follows. */
  skipsTask?: RegExp;
  /** With it, a failure ends in success. */
  lenient?: RegExp;
  /** Switches off the rules that follow. */
  silenced?: RegExp;
  /** Where a claim is checked: makes the run one of a part of the suite, unlike the same option of other tools. */
  partOfSuite?: RegExp;
  /** Where a claim is checked: what follows is a value, and names no test. */
  takesValue?: RegExp;
}

/** What a setting does. Lists of paths are named by how their patterns are written. */
export type KeyRole =
  // When true:
  | 'ignoresFailures'
  | 'ignoresFindings'
  | 'ignoresUnhandledErrors'
  | 'passesWithoutTests'
  | 'skipsTests'
  | 'skipsCheck'
  // When false, the opposite:
  | 'failsOnFindings'
  | 'runsTests'
  | 'strictness'
  // With any value:
  | 'filtersTests'
  | 'picksMarkers'
  // Numbers:
  | 'floor'
  | 'ceiling'
  // Lists of paths:
  | `${'tests' | 'coverage'}-${'includes' | 'excludes'}-${'glob' | 'regex' | 'class'}`
  | 'spaceSeparated';

/** All that Readback knows of one test tool. It is loaded at every start, so whatever is heavy is in `load`. */
export interface TestTool {
  /** The first part of its settings' keys. */
  name: string;
  /** How the names of its commands begin, where that is not `name`. */
  program?: string;
  language?: LanguageId;
  /** Held against `PROGRAM SUBCOMMAND`, and then against `PROGRAM`. */
  commands?: Partial<Record<CheckKind, RegExp>>;
  /** For a command whose kind is in its arguments. */
  recognise?(program: string, args: string[]): { kind: CheckKind | 'chore'; tool: string } | undefined;
  /** What its arguments name, where that is not files and globs. */
  operands?: 'parts-of-paths' | 'modules' | 'test-names' | 'goals';
  /** Where its tests are, if not only in files that are named as tests. */
  testsIn?: 'any-test-file' | 'any-source-file';
  options?: Options;
  settings?: {
    /** Names of files that are read as its settings. */
    files?: RegExp;
    /** The same, for files in which each section names its tool. */
    sectionFiles?: RegExp;
    /** Names of files that decide which of its tests run and how, whether or not they can be read. */
    harness?: RegExp;
    /** It has a key of its name in package.json. */
    inPackageJson?: boolean;
    /** The keys about tests in TOML files that also hold other things, by the file's name. */
    tomlKeys?: Record<string, string[]>;
    /** It runs without settings, so its first ones already take something away: in any file, or in one that was there. */
    firstOnesNarrow?: 'any-file' | 'old-file';
    /** Each is held against the whole dotted key. */
    keys?: Partial<Record<KeyRole, RegExp>>;
  };
  /** The lines in which it states its result. */
  summary?: readonly SummaryRule[];
  load?: {
    runner?(): Promise<{ runner: Runner }>;
    detection?(): Promise<{ ecosystem: Ecosystem }>;
    links?(): Promise<{ links: Links }>;
    modules?(): Promise<{ modules: Modules }>;
    /** Rewrites settings that it can spell in several ways. */
    settings?(): Promise<{ normalise(settings: Setting[]): Setting[] }>;
  };
}

/** `jest.config.js`, `jest.e2e.setup.ts` and the like. */
export function configFilesOf(names: string): RegExp {
  return new RegExp(String.raw`^(${names})([.-][\w.-]*)?\.(config|conf|setup|workspace)([.-][\w.-]*)?\.\w+$`);
}

/** The first kind that has one of a build tool's goals. */
export function kindOfGoals(args: string[], kinds: Partial<Record<CheckKind, RegExp>>): CheckKind | 'chore' {
  const goals = args.filter((word, index) => !word.startsWith('-') && !/^(-x|-pl|-P)$/.test(args[index - 1] ?? ''));
  return (Object.keys(kinds) as CheckKind[]).find((kind) => goals.some((goal) => kinds[kind]?.test(goal))) ?? 'chore';
}
