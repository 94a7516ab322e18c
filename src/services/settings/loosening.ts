import type { SeatSettings } from '../../core/seat.ts';
import { jobLoosened, outputsLoosened } from './job-loosening.ts';
import { type Contract, INITIATIVES, type Settings, type Zones } from './settings.ts';
import { ADJUSTABLE_RULES, EVERYWHERE, LEVELS, type PathLevel, UNNOTICED_RULE } from './severities.ts';

const without = (items: readonly string[], others: readonly string[]): string[] =>
  items.filter((item) => !others.includes(item));
const when = (holds: boolean, words: string): string[] => (holds ? [words] : []);
const DOES_NOTHING = /^(true|:|exit 0|echo\b[^&|;]*)$|\|\|\s*(true|:|exit 0)\s*$/;

function zonesLoosened(before: Zones, after: Zones): string[] {
  const exceptions = (zones: Zones): string[] =>
    [...zones.red, ...zones.yellow].filter((pattern) => pattern.startsWith('!'));
  const covered = (patterns: string[]): string[] => patterns.filter((pattern) => !pattern.startsWith('!'));
  return [
    ...without(covered(before.red), after.red).map((pattern) => `${pattern} is no longer red`),
    ...without(covered(before.yellow), [...after.yellow, ...after.red]).map(
      (pattern) => `${pattern} is no longer yellow`,
    ),
    ...when(
      before.red.length + before.yellow.length > 0 && without(exceptions(after), exceptions(before)).length > 0,
      'a zone has a new exception',
    ),
  ];
}

function testsLoosened(before: Settings['tests'], after: Settings['tests']): string[] {
  if (before === after || before === false) return [];
  if (after === false) return ['tests are switched off'];
  if (after !== undefined && DOES_NOTHING.test(after)) return ['the test command cannot fail'];
  return when(before !== undefined, 'the test command is a different one');
}

function sandboxLoosened(before: Settings['sandbox'], after: Settings['sandbox']): string[] {
  if (!before || !after) return when(Boolean(before), 'the sandbox is switched off');
  return [
    ...when(after.network && !before.network, 'the network is open'),
    ...when(before.required && !after.required, 'the sandbox is optional'),
    ...without(after.writable, before.writable).map((path) => `${path} is writable`),
  ];
}

function guardLoosened(before: Settings['guard'], after: Settings['guard']): string[] {
  if (!before || !after) return when(Boolean(before), 'the guard is switched off');
  const dropped = before.ask.filter(
    ({ command, about }) => !after.ask.some((now) => now.command === command && without(about, now.about).length === 0),
  );
  return [
    ...dropped.map(({ command }) => `${command} is no longer guarded as it was`),
    ...without(after.allow, before.allow).map((command) => `${command} needs no approval`),
  ];
}

function approvalsLoosened(before: Settings['approvals'], after: Settings['approvals']): string[] {
  const newSigners = Object.entries(after.signers).filter(([name, key]) => before.signers[name] !== key);
  return [
    ...when(after.chat && !before.chat, 'approval by chat is on'),
    ...when(after.expiresSeconds > before.expiresSeconds, 'approvals last longer'),
    ...newSigners.map(([name]) => `a new key can sign as ${name}`),
  ];
}

/** Any seat may be chosen to judge, and is sent the code and a key. So a new one counts as well as a replaced one. */
function judgesLoosened(before: Settings, after: Settings): string[] {
  const identity = (seat: SeatSettings | undefined): string =>
    JSON.stringify({ ...seat, timeoutSeconds: undefined, contextTokens: undefined });
  const seats = Object.keys(after.seats).filter((name) => identity(before.seats[name]) !== identity(after.seats[name]));
  return [
    ...seats.map((name) => `the seat "${name}" is ${name in before.seats ? 'a different one' : 'new'}`),
    ...when(![undefined, after.roles.witness].includes(before.roles.witness), 'the witness is a different one'),
    ...without(before.roles.reviewers, after.roles.reviewers).map((name) => `"${name}" no longer reviews`),
  ];
}

/** A new name alone changes nothing. Settings stored by an older Readback have no targets. */
function alertsLoosened(before: Settings['notify'] = {}, after: Settings['notify'] = {}): string[] {
  const identity = (target: object): string => JSON.stringify(target, Object.keys(target).sort());
  const kept = Object.values(after).map(identity);
  return Object.entries(before)
    .filter(([, target]) => !kept.includes(identity(target)))
    .map(([name]) => (Object.hasOwn(after, name) ? `alerts for "${name}" go elsewhere` : `"${name}" gets no alerts`));
}

/** The entries that can win for some path, with the rule's own severity beneath them. */
function ranked(rule: string, levels: readonly PathLevel[] = []): { pattern: string; rank: number }[] {
  // A tamper rule may warn or block by itself, so `warn` can lower it and `block` can raise it.
  const own = LEVELS.indexOf('warn') + (rule === UNNOTICED_RULE ? 0 : 0.5);
  const all = [
    { pattern: EVERYWHERE, rank: own },
    ...levels.map(({ pattern, level }) => ({ pattern, rank: LEVELS.indexOf(level) })),
  ];
  return all.slice(all.findLastIndex(({ pattern }) => pattern === EVERYWHERE));
}

/** Any two patterns are taken to overlap. A pair cannot both win if either side lists the other's pattern later. */
function mayLower(rule: string, before: Settings, after: Settings): boolean {
  const [old, now] = [ranked(rule, before.rules[rule]), ranked(rule, after.rules[rule])];
  return old.some((was, oldIndex) =>
    now.some(
      (is, newIndex) =>
        is.rank < was.rank &&
        !old.slice(oldIndex + 1).some(({ pattern }) => pattern === is.pattern) &&
        !now.slice(newIndex + 1).some(({ pattern }) => pattern === was.pattern),
    ),
  );
}

/** What the new settings give up. A replaced command counts, since nothing can show that the new one is as strict. */
export function settingsLoosened(before: Settings, after: Settings): string[] {
  const commands = Object.entries(before.commands).filter(([name, command]) => after.commands[name] !== command);
  return [
    ...testsLoosened(before.tests, after.tests),
    ...commands.map(([name]) => `the command "${name}" is ${name in after.commands ? 'a different one' : 'gone'}`),
    ...zonesLoosened(before.zones, after.zones),
    ...sandboxLoosened(before.sandbox, after.sandbox),
    ...guardLoosened(before.guard, after.guard),
    ...approvalsLoosened(before.approvals, after.approvals),
    ...ADJUSTABLE_RULES.flatMap((rule) => when(mayLower(rule, before, after), `${rule} can be less severe`)),
    ...when(before.gate.mode === 'block' && after.gate.mode === 'advise', 'the stop gate only advises'),
    ...when(before.gate.runTests && !after.gate.runTests, 'the stop gate runs no tests'),
    ...when(
      before.gate.runTests && after.gate.budgetSeconds < before.gate.budgetSeconds,
      "the stop gate's budget is shorter",
    ),
    ...when(before.gate.witness && !after.gate.witness, 'the stop gate asks no witness'),
    ...when(before.witnessMode === 'block' && after.witnessMode === 'advise', 'the witness only advises'),
    ...judgesLoosened(before, after),
    ...Object.entries(before.jobs ?? {}).flatMap(([name, job]) => jobLoosened(name, job, after.jobs?.[name])),
    ...alertsLoosened(before.notify, after.notify),
    ...when(after.probeSeconds < before.probeSeconds, "the probe's budget is shorter"),
  ];
}

export function contractLoosened(before: Contract, after: Contract | undefined): string[] {
  if (!after) return ['there is no contract'];
  const criteria = before.criteria.flatMap(({ id, says, run, failsBefore }) => {
    const now = after.criteria.find((criterion) => criterion.id === id);
    if (!now) return `the criterion "${id}" is gone`;
    if (run ? now.run !== run : now.says !== says) return `the criterion "${id}" is a different one`;
    return when(failsBefore && !now.failsBefore, `the criterion "${id}" need not fail before`);
  });
  const opened = before.allow && [
    ...without(after.allow ?? ['everything'], before.allow).filter((pattern) => !pattern.startsWith('!')),
    ...without(before.allow, after.allow ?? [])
      .filter((pattern) => pattern.startsWith('!'))
      .map((pattern) => pattern.slice(1)),
  ];
  return [
    ...when(before.task !== undefined && before.task !== after.task, 'the task is a different one'),
    ...(opened ?? []).map((pattern) => `${pattern} is allowed`),
    ...without(after.mayChangeTests, before.mayChangeTests).map((pattern) => `the tests in ${pattern} may change`),
    ...criteria,
    ...outputsLoosened(before.outputs ?? [], after.outputs ?? []).map((clause) => `the contract ${clause}`),
    ...when(
      INITIATIVES.indexOf(after.initiative) > INITIATIVES.indexOf(before.initiative),
      'the worker may do more unasked',
    ),
    ...zonesLoosened(before.zones, after.zones),
  ];
}
