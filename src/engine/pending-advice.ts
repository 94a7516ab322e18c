import type { Results } from '../checks/check.ts';
import { SETTINGS_FILE, type Settings } from '../services/settings/settings.ts';
import type { Rules } from './rules-in-force.ts';

const KEY = /`([a-z]\w*)[`:.]/gi;

function differsAt(key: string, inForce: Settings, proposed: Settings): boolean {
  // Some fields add a unit to their key's name.
  const fields = (Object.keys({ ...inForce, ...proposed }) as (keyof Settings)[]).filter((name) =>
    name.startsWith(key),
  );
  return fields.some((name) => JSON.stringify(inForce[name]) !== JSON.stringify(proposed[name]));
}

/** Advice to set a key gives way once the change sets it, since then only the edit's approval is missing. */
export function replaceFollowedAdvice(results: Results, { settings, proposed }: Rules): void {
  if (!proposed) return;
  const advised = results.flatMap(([, result]) =>
    'findings' in result ? [...(result.unknown ?? []), ...result.findings] : [],
  );
  for (const each of advised.filter(({ next }) => next?.includes(SETTINGS_FILE))) {
    const key = [...(each.next ?? '').matchAll(KEY)].find(([, name = '']) => differsAt(name, settings, proposed))?.[1];
    if (key)
      each.next = `The change sets \`${key}\` in ${SETTINGS_FILE}, and the base's settings still decide. Approve that edit by its code in this report, or get it onto the base, and run this again.`;
  }
}
