import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Loss, Subject } from '../../../../core/target.ts';
import { inCode, listOf } from '../../../../core/words.ts';
import { programOf, SHELLS } from '../../../../platform/shell/wrappers.ts';
import type { GuardPattern } from '../../../../services/settings/settings.ts';
import { jointState } from '../../measure/content.ts';
import { sizeOf } from '../../measure/files.ts';
import { matchesPattern } from '../patterns.ts';
import type { GuardContext, GuardRule, Step } from '../rule.ts';
import { pathFrom } from './call.ts';

const RULE = 'guard/project';

function subjectOf(entry: string, root: string): Subject {
  if (entry.startsWith('seat:')) return { kind: 'seat', name: entry.slice('seat:'.length) };
  const path = resolve(root, entry);
  return existsSync(path) ? { kind: 'path', name: path } : { kind: 'branch', name: entry };
}

/** The file that is run, by itself or by an interpreter. */
function scriptOf(step: Step): string | undefined {
  const [first = '', ...rest] = step.words;
  const program = programOf(step.words);
  const isInterpreter = SHELLS.test(program) || /^(node|tsx|python[\d.]*|ruby|perl|php|source|\.)$/.test(program);
  const word = isInterpreter ? rest.find((each) => !each.startsWith('-')) : first.includes('/') ? first : undefined;
  const path = word && pathFrom(step, word);
  return path && sizeOf(path) !== undefined ? path : undefined;
}

async function measure(
  { command, says, about: entries }: GuardPattern,
  step: Step,
  context: GuardContext,
): Promise<Loss> {
  const values = step.words.slice(1).map((word) => word.replace(/^(--?[\w-]+=)?(seat:)?/, ''));
  const seats = context.seats.filter((seat) => values.includes(seat)).map((seat) => `seat:${seat}`);
  const names = [...new Set([...entries, ...seats])];
  const about = names.map((name) => subjectOf(name, context.root ?? step.cwd ?? '/'));
  const script = scriptOf(step);
  const subjects: Subject[] = script ? [...about, { kind: 'path', name: script }] : about;
  const states = await Promise.all(subjects.map((subject) => context.stateOf(subject)));
  const unread = [...names, script ?? ''].filter((_, index) => states[index] === null);
  // A word that only the shell can fill in may name any mailbox.
  const isOpen = context.seats.length > 0 && values.some((word) => /[$`]|^\{\}$/.test(word));
  const unmeasured = [
    unread.length > 0 && `Readback cannot read the state of ${listOf(unread)}.`,
    isOpen && 'Readback cannot see all of its arguments, which may name a mailbox. Spell them out.',
    about.length === 0 && 'Readback cannot see what it acts on, since the pattern has no `about`.',
  ].find((sentence) => sentence !== false);
  return {
    rule: RULE,
    says: says ?? `runs ${inCode(command)}, which this project's settings reserve for approval`,
    details: names,
    state: isOpen ? null : jointState(command, ...step.words, ...subjects.map(({ name }) => name), ...states),
    unmeasured,
    about,
  };
}

/** The commands that the project's settings list under `guard.ask`. */
export const ownPatternRule: GuardRule = (step, context) =>
  context.guard.ask
    .filter(({ command }) => matchesPattern(command, step))
    .map((pattern) => ({
      rule: RULE,
      may: `run ${inCode(pattern.command)}`,
      measure: () => measure(pattern, step, context),
    }));
