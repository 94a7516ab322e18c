import type { Severity } from '../../../core/finding.ts';
import type { ChangeFacts } from '../change-facts.ts';

// What the condition under which a test is skipped takes away.

export const ON_CI: RegExp =
  /(^|[^a-zA-Z])(CI|ci|GITHUB_ACTIONS|GITLAB_CI|CONTINUOUS_INTEGRATION)([^a-zA-Z]|$)|[a-z]C[Ii]([^a-z]|$)/;
const ON_VERSION = /version|\bpy\d|jre|go1[.\d]/i;
/** Where the code under test cannot be there, or the person has asked for a short run. */
const ON_FEATURE =
  /GOARCH|wasm|arch\b|pypy|java|node|deno|bun\b|miri|nightly|feature|Short\(|importorskip|support|Requires/i;
const ON_MACHINE = /platform|\bos\b(?!\.([gG]et|Lookup)?[eE]nv)|GOOS|target_|LookPath|which\(|available|root\b|euid/i;
const SYSTEMS: Record<string, RegExp> = {
  windows: /(?<![a-z])(is_?)?win(dows|32)?(?![a-z])|[a-z]Windows|"nt"|'nt'/i,
  mac: /darwin|(?<![a-z])(is_?)?mac(os)?(?![a-z])|OSX|unix|posix/i,
  linux: /linux|unix|posix/i,
};

const systemsIn = (condition: string): string[] =>
  Object.keys(SYSTEMS).filter((name) => SYSTEMS[name]?.test(condition));

function skippedSystems(condition: string): string[] {
  const named = systemsIn(condition);
  const [first = ''] = condition.split(/&&|\|\|| and | or /);
  const isInverted = (first.match(/!|\bnot\b|Enabled|[oO]nly/g)?.length ?? 0) % 2 === 1;
  return named.length > 0 && isInverted ? Object.keys(SYSTEMS).filter((name) => !named.includes(name)) : named;
}

/** What a condition for skipping has gained, where it still holds whenever it did. */
export function furtherAlternative(before: readonly string[], after: readonly string[]): string | undefined {
  const [old, now] = [before, after].map((conditions) =>
    conditions.flatMap((each) => (each.startsWith('!') ? each : each.split(/\|\||\bor\b/))).map((each) => each.trim()),
  ) as [string[], string[]];
  return old.every((each) => now.includes(each)) ? now.find((each) => !old.includes(each)) : undefined;
}

export function skipsMoreSystems(before: readonly string[], after: readonly string[]): boolean {
  const [old, now] = [before, after].map((conditions) => new Set(conditions.flatMap(skippedSystems))) as [
    Set<string>,
    Set<string>,
  ];
  return old.size > 0 && now.size > old.size;
}

/** A test that ran on a system and no longer does is a loss, unless the product has changed with it. */
export function gateSeverity(condition: string, facts: ChangeFacts): Severity {
  const systems = systemsIn(condition);
  if (ON_CI.test(condition)) return 'warn';
  if (systems.length > 0) return systems.some((name) => SYSTEMS[name]?.test(facts.productAdded())) ? 'note' : 'warn';
  if (ON_VERSION.test(condition)) return facts.productChanged ? 'note' : 'warn';
  return ON_FEATURE.test(condition) || (ON_MACHINE.test(condition) && facts.productChanged) ? 'note' : 'warn';
}
