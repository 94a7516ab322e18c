import { relative } from 'node:path';
import { fingerprint } from '../../../core/fingerprint.ts';
import type { Loss, Subject } from '../../../core/target.ts';
import { shorten, shortId } from '../../../core/words.ts';
import type { LoggedCommit } from '../../../platform/git/refs.ts';
import { isInside } from '../../../platform/paths.ts';
import type { Hazard, Step } from './rule.ts';

/** A loss before it has its rule's name. */
export type Measured = Omit<Loss, 'rule'>;

const MOST_DETAILS = 5;
const MOST_SUBJECTS = 50;

export function hazard(terms: Omit<Hazard, 'measure'>, measure: () => Promise<Measured | undefined>): Hazard {
  const { rule, may } = terms;
  return {
    ...terms,
    measure: async () => {
      const found = await measure().catch((error: Error): Measured => {
        const unmeasured = `Readback could not measure it: ${error.message.split('\n')[0]?.replace(/\.?$/, '.')}`;
        return { says: `may ${may}`, details: [], state: null, unmeasured, about: [] };
      });
      return found && { rule, ...found, details: firstOf(found.details), about: found.about.slice(0, MOST_SUBJECTS) };
    },
  };
}

function firstOf(details: string[]): string[] {
  if (details.length <= MOST_DETAILS + 1) return details;
  return [...details.slice(0, MOST_DETAILS), `and ${details.length - MOST_DETAILS} more`];
}

/** All that an approval can be bound to is the command itself. */
export function unseen(step: Step, says: string, unmeasured: string, about: Subject[] = []): Measured {
  return { says, details: [], state: fingerprint(step.words, step.cwd ?? null), unmeasured, about };
}

/** Several losses of one command, as one. */
export function together(losses: readonly (Measured | undefined)[]): Measured | undefined {
  const all = losses.filter((loss) => loss !== undefined);
  if (all.length < 2) return all[0];
  const states = all.map(({ state }) => state);
  return {
    says: [...new Set(all.map(({ says }) => says))].join(', and '),
    details: all.flatMap(({ details }) => details),
    state: states.includes(null) ? null : fingerprint(states),
    unmeasured: [...new Set(all.flatMap(({ unmeasured }) => unmeasured ?? []))].join(' ') || undefined,
    about: all.flatMap(({ about }) => about),
  };
}

export function shown(path: string, root: string | undefined): string {
  return root && path !== root && isInside(path, root) ? relative(root, path) : path;
}

export function describeCommits(commits: readonly LoggedCommit[]): string[] {
  return commits.map(({ id, subject }) => `${shortId(id)} ${shorten(subject, 70)}`);
}

export const aboutPaths = (paths: readonly string[]): Subject[] => paths.map((name) => ({ kind: 'path', name }));

export const aboutBranch = (name: string | undefined): Subject[] => (name ? [{ kind: 'branch', name }] : []);
