import { ava } from './ava/index.ts';
import { bun } from './bun/index.ts';
import { cargo } from './cargo/index.ts';
import { cmake } from './cmake/index.ts';
import { dotnet } from './dotnet/index.ts';
import { go } from './go/index.ts';
import { gradle } from './gradle/index.ts';
import { jest } from './jest/index.ts';
import { maven } from './maven/index.ts';
import { mocha } from './mocha/index.ts';
import { nodeTest } from './node-test/index.ts';
import { npm } from './npm/index.ts';
import { phpunit } from './phpunit/index.ts';
import { playwright } from './playwright/index.ts';
import { pytest } from './pytest/index.ts';
import { ruby } from './ruby/index.ts';
import type { KeyRole, TestTool } from './test-tool.ts';
import { unittest } from './unittest/index.ts';
import { vitest } from './vitest/index.ts';

/** Results are listed, and dependencies installed, in this order. */
export const TEST_TOOLS: readonly TestTool[] = [
  npm,
  vitest,
  jest,
  mocha,
  nodeTest,
  ava,
  bun,
  playwright,
  pytest,
  unittest,
  go,
  cargo,
  maven,
  gradle,
  ruby,
  phpunit,
  dotnet,
  cmake,
];

/** The tool of a setting's key, by the key's first part. */
export const toolNamed = (name: string): TestTool | undefined => TEST_TOOLS.find((tool) => tool.name === name);

/** The tool of a command such as `cargo test`. */
export const toolRunning = (command: string): TestTool | undefined =>
  TEST_TOOLS.find(({ name, program = name }) => command.startsWith(program));

/** Matches what any tool's pattern does, or any of `others`. The patterns' flags are lost. */
export function anyTool(patternOf: (tool: TestTool) => RegExp | undefined, ...others: RegExp[]): RegExp {
  const sources = [...TEST_TOOLS.map(patternOf), ...others].flatMap((pattern) => pattern?.source ?? []);
  return new RegExp(sources.join('|') || '(?!)');
}

export const keysFor = (role: KeyRole, ...others: RegExp[]): RegExp =>
  anyTool(({ settings }) => settings?.keys?.[role], ...others);

/** One lazy part of every tool that has it. */
export function loadAll<Part>(load: (tool: TestTool) => Promise<Part> | undefined): Promise<Part[]> {
  return Promise.all(TEST_TOOLS.flatMap((tool) => load(tool) ?? []));
}
