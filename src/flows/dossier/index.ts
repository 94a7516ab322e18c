import { isSensitiveFile } from '../../checks/sensitive-files.ts';
import type { Dossier, Fact } from '../../core/dossier.ts';
import { confirmCitation, type Exhibit } from '../../core/exhibit.ts';
import { count, listOf } from '../../core/words.ts';
import type { Ground } from '../ground.ts';
import { type DossierOptions, describeTests } from './baseline.ts';
import { describeCode } from './code.ts';
import { describeDependencies } from './dependencies.ts';
import { describeLayout } from './layout.ts';
import { describeFailures, describeHistory, readHistory } from './past.ts';
import { describeRules, isRuleFile } from './project-rules.ts';
import { rankFiles } from './relevance.ts';
import { cutTo, type FactDraft, measuredExhibit, onlyUnknown, type Section, tokensOf } from './section.ts';

/** In tokens. The code gets whatever the others leave. */
const ROOM = {
  all: 20_000,
  rules: 8000,
  unknowns: 1200,
  tests: 1000,
  failures: 1000,
  layout: 1000,
  dependencies: 1200,
  history: 700,
} as const;

const sizeOf = (exhibits: readonly Exhibit[]): number => exhibits.reduce((sum, each) => sum + tokensOf(each), 0);

function fitted(section: Section, room: number): Section {
  const exhibits: Exhibit[] = [];
  const cut: string[] = [];
  const dropped: string[] = [];
  for (const whole of section.exhibits.filter(({ lines }) => lines.length > 0)) {
    const left = room - sizeOf(exhibits);
    const exhibit = tokensOf(whole) <= left ? whole : cutTo({ ...whole, note: 'cut short' }, left);
    if (exhibit.lines.length > 0) exhibits.push(exhibit);
    if (exhibit !== whole) (exhibit.lines.length > 0 ? cut : dropped).push(whole.name);
  }
  const unknowns = [
    ...section.unknowns,
    ...(cut.length > 0 ? [`Cut short, for lack of room: ${listOf(cut, 10)}.`] : []),
    ...(dropped.length > 0 ? [`Not shown, for lack of room: ${listOf(dropped, 10)}.`] : []),
  ];
  return { exhibits, facts: section.facts, unknowns };
}

/** A manifest may also be a file that bears on the idea. */
function merged(exhibits: readonly Exhibit[]): Exhibit[] {
  const byName = new Map<string, Exhibit>();
  for (const exhibit of exhibits) {
    const earlier = byName.get(exhibit.name);
    const lines = new Map([...(earlier?.lines ?? []), ...exhibit.lines].map((line) => [line.number, line]));
    const sorted = [...lines.values()].sort((a, b) => a.number - b.number);
    byName.set(exhibit.name, earlier ? { name: earlier.name, place: earlier.place, lines: sorted } : exhibit);
  }
  return [...byName.values()];
}

/** A fact whose line did not fit goes with it. */
async function confirmed({ reader }: Ground, exhibits: readonly Exhibit[], drafts: FactDraft[]): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const { topic, says, exhibit, line } of drafts) {
    const quote = exhibits.find(({ name }) => name === exhibit)?.lines.find(({ number }) => number === line)?.text;
    const citation = quote && confirmCitation(exhibits, { exhibit, line, quote });
    if (citation) facts.push({ topic, says: await reader.masker.mask(says), citation });
  }
  return facts;
}

function unseenFiles({ taken: { snapshot } }: Ground, withheld: number): string[] {
  const missed = [...(snapshot?.missed ?? []), ...(snapshot?.leftOut ?? [])];
  return [
    ...(withheld > 0 ? [`Never shown: ${count(withheld, 'file')} of credentials.`] : []),
    ...(missed.length > 0 ? [`Not measured: ${listOf(missed.map(({ item, reason }) => `${item} (${reason})`))}.`] : []),
  ];
}

/** Measures the working tree's snapshot. Asks no model. */
export async function buildDossier(ground: Ground, idea: string, options: DossierOptions): Promise<Dossier> {
  const { head, tree } = ground.taken.change;
  options.onProgress?.('Reading the project');
  const [every, history] = await Promise.all([ground.reader.after.paths(), readHistory(ground)]);
  const paths = every.filter((path) => !isSensitiveFile(path));
  const others = new Set(paths.filter((path) => !path.toLowerCase().endsWith('.md') || !isRuleFile(path)));
  const relevance = await rankFiles(ground, idea, paths);
  options.signal?.throwIfAborted();
  const latest = new Set([...history.uncommitted, ...history.commits.flatMap((commit) => commit.paths), ...paths]);
  const code = await describeCode(
    ground,
    { ...relevance, candidates: relevance.candidates.filter(({ path }) => others.has(path)) },
    [...latest].filter((path) => others.has(path)),
  );
  const { terms } = relevance;
  const relevant = code.paths;
  const rules = await describeRules(ground, paths, { relevant, terms, room: ROOM.rules });
  const ifAny = async (measure: () => Promise<Section> | Section): Promise<Section> =>
    paths.length > 0 ? measure() : onlyUnknown();
  const before = [
    fitted(await ifAny(() => describeTests(ground, paths, relevant, options)), ROOM.tests),
    fitted(await describeFailures(ground, terms, relevant), ROOM.failures),
    fitted(await describeLayout(ground, paths), ROOM.layout),
  ];
  options.signal?.throwIfAborted();
  const after = [
    fitted(await ifAny(() => describeDependencies(ground, paths, relevant)), ROOM.dependencies),
    fitted(await describeHistory(ground, history, relevant), ROOM.history),
  ];
  const taken = sizeOf([rules, ...before, ...after].flatMap(({ exhibits }) => exhibits));
  const sections = [...before, fitted(await ifAny(() => code), ROOM.all - ROOM.unknowns - taken), ...after];

  const unknown = await measuredExhibit(ground, 'unknowns', [
    ...(paths.length === 0 ? ['The repository is empty, so there is no code, test or dependency to measure.'] : []),
    ...[rules, ...sections].flatMap(({ unknowns }) => unknowns),
    ...unseenFiles(ground, every.length - paths.length),
    'Nothing was measured of how the project is used, or of what the idea would cost to run.',
  ]);
  const exhibits = merged([
    ...rules.exhibits,
    tokensOf(unknown) <= ROOM.unknowns ? unknown : cutTo({ ...unknown, note: 'cut short' }, ROOM.unknowns),
    ...sections.flatMap((section) => section.exhibits),
  ]);
  const drafts = sections.flatMap(({ facts }) => facts);
  return {
    version: 1,
    head,
    tree,
    facts: await confirmed(ground, exhibits, drafts),
    rules: rules.rules,
    unknowns: unknown.lines.map(({ text }) => text),
    exhibits,
  };
}
