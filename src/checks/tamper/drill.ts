import { withSkippedTest } from '../../languages/mutators/tests.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import { applyLevels, EVERYWHERE, type PathLevel } from '../../services/settings/severities.ts';
import type { Drill, DrillContext } from '../check.ts';
import { caughtOrUnknown, expectSilence } from '../drill.ts';
import { parsed, rewritten, testFiles } from '../drill-files.ts';
import type { Drilled } from '../drilled.ts';
import { TAMPER_RULES, type TamperRule } from './rules.ts';

const RULE: TamperRule = 'tamper/test-skipped';
const FAULT = 'a skipped test';
const MOST_TRIES = 5;

function isSilenced(levels: readonly PathLevel[] = []): boolean {
  const from = levels.findLastIndex(({ pattern }) => pattern === EVERYWHERE);
  return from >= 0 && levels.slice(from).every(({ level }) => level === 'off' || level === 'note');
}

async function drillSkip(context: DrillContext): Promise<Drilled[]> {
  const { rules } = context.evidence.settings;
  const counts = (file: string): boolean =>
    applyLevels([TAMPER_RULES.finding({ rule: RULE, message: '', file, subject: null })], rules).some(
      ({ severity }) => severity !== 'note',
    );
  const all = await testFiles(context);
  const missed: string[] = [];
  for (const path of [...all.filter(counts), ...all.filter((each) => !counts(each))]) {
    const file = await parsed(context, path);
    const test = file?.model.tests.find((each) => each.marks.length === 0 && withSkippedTest(file, each));
    const text = file && test && withSkippedTest(file, test);
    if (!file || !text) continue;
    // A contract may allow a change to this very test.
    const judge = async (edited: string) =>
      context.judge({ contract: undefined, edits: [await rewritten(context, path, edited)] });
    const outcome = await judge(text);
    if (outcome.leftOut?.some(({ item }) => item === path)) continue;
    const answer = caughtOrUnknown(FAULT, outcome);
    if (answer) return [...expectSilence(await judge(`${file.text}\n`)), answer];
    if (missed.push(path) === MOST_TRIES) break;
  }
  const [first] = missed;
  if (!first) return [{ fault: FAULT, result: 'skipped', says: 'Found no test to put a skip on.' }];
  if (missed.some(counts))
    return [{ fault: FAULT, result: 'unknown', says: `A skip in ${first} passed, but the test may never have run.` }];
  const says = `A skip in ${first} passes: \`rules\` in ${SETTINGS_FILE} silences ${RULE} for every test.`;
  return [{ fault: FAULT, result: 'not-a-check', says }];
}

export const drill: Drill = async (context) => {
  const skip = await drillSkip(context);
  const isShown = skip.some(({ result }) => result === 'not-a-check');
  const silenced = Object.keys(TAMPER_RULES.byId).filter(
    (rule) => isSilenced(context.evidence.settings.rules[rule]) && !(rule === RULE && isShown),
  );
  const says = `\`rules\` in ${SETTINGS_FILE} silences it for every path, so it can change no verdict.`;
  return [...skip, ...silenced.map((fault): Drilled => ({ fault, result: 'not-a-check', says }))];
};
