import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { TAMPER_RULES } from '../../src/checks/tamper/rules.ts';
import { alarms, weakenings } from '../support/diff.ts';

const reference = ['docs/tamper.md', 'docs/tamper-settings.md'].map((page) => readFileSync(page, 'utf8')).join('\n');
const diffsIn = (text) =>
  Object.fromEntries([...text.matchAll(/^```diff (\S+)\n(.*?)^```/gms)].map(([, path, diff]) => [path, diff]));

describe.each(Object.keys(TAMPER_RULES.byId))('the reference entry of %s', (rule) => {
  const entries = reference.split(/^## /m).filter((section) => section.startsWith(`${rule}\n`));
  const [, flagged, unflagged] = entries[0]?.split(/^(?:Not f|F)lagged:$/m) ?? [];

  test('is the only one, and its flagged example raises an alarm', async () => {
    expect(entries).toHaveLength(1);
    expect((await alarms(diffsIn(flagged))).map((alarm) => `tamper/${alarm.split(' ')[1]}`)).toEqual([rule]);
  });

  test('has an unflagged example that stays quiet', async () => {
    expect(Object.keys(diffsIn(unflagged))).not.toEqual([]);
    expect(await weakenings(diffsIn(unflagged))).toEqual([]);
  });
});
