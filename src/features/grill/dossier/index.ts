import { count, listOf } from '../../../core/words.ts';
import { type DossierOptions, describeTests } from '../../../engine/baseline.ts';
import type { OpenChange } from '../../../engine/open-change.ts';
import type { FactDraft, Section } from '../../../engine/section.ts';
import { onlyUnknown } from '../../../engine/section.ts';
import { isSensitiveFile } from '../../../platform/secrets/sensitive-files.ts';
import { cutTo, measuredDocument, tokensOf } from '../../../services/inquiry/documents.ts';
import { confirmCitation, type PromptDocument } from '../../../services/models/prompt-document.ts';
import { describeCode } from './code.ts';
import { describeDependencies } from './dependencies.ts';
import type { Dossier, Fact } from './dossier.ts';
import { describeLayout } from './layout.ts';
import type { Leads } from './leads.ts';
import { describeFailures, describeHistory, readHistory } from './past.ts';
import { describeRules, isRuleFile } from './project-rules.ts';
import { rankFiles } from './relevance.ts';

/** In tokens. The code gets whatever the others leave. */
const ROOM = {
  all: 24_000,
  rules: 8000,
  unknowns: 1200,
  tests: 1000,
  failures: 1000,
  layout: 1000,
  dependencies: 1200,
  history: 700,
} as const;

const sizeOf = (documents: readonly PromptDocument[]): number =>
  documents.reduce((sum, each) => sum + tokensOf(each), 0);

function fitted(section: Section, room: number): Section {
  const documents: PromptDocument[] = [];
  const cut: string[] = [];
  const dropped: string[] = [];
  for (const whole of section.documents.filter(({ lines }) => lines.length > 0)) {
    const left = room - sizeOf(documents);
    const document = tokensOf(whole) <= left ? whole : cutTo({ ...whole, note: 'cut short' }, left);
    if (document.lines.length > 0) documents.push(document);
    if (document !== whole) (document.lines.length > 0 ? cut : dropped).push(whole.name);
  }
  const unknowns = [
    ...section.unknowns,
    ...(cut.length > 0 ? [`Cut short, for lack of room: ${listOf(cut, 10)}.`] : []),
    ...(dropped.length > 0 ? [`Not shown, for lack of room: ${listOf(dropped, 10)}.`] : []),
  ];
  return { documents, facts: section.facts, unknowns };
}

/** A manifest may also be a file related to the idea. */
function merged(documents: readonly PromptDocument[]): PromptDocument[] {
  const byName = new Map<string, PromptDocument>();
  for (const document of documents) {
    const earlier = byName.get(document.name);
    const lines = new Map([...(earlier?.lines ?? []), ...document.lines].map((line) => [line.number, line]));
    const sorted = [...lines.values()].sort((a, b) => a.number - b.number);
    byName.set(document.name, earlier ? { name: earlier.name, place: earlier.place, lines: sorted } : document);
  }
  return [...byName.values()];
}

/** A fact whose line did not fit goes with it. */
async function confirmed(
  { reader }: OpenChange,
  documents: readonly PromptDocument[],
  drafts: FactDraft[],
): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const { topic, says, exhibit: document, line } of drafts) {
    const quote = documents.find(({ name }) => name === document)?.lines.find(({ number }) => number === line)?.text;
    const citation = quote && confirmCitation(documents, { exhibit: document, line, quote });
    if (citation) facts.push({ topic, says: await reader.masker.mask(says), citation });
  }
  return facts;
}

function unseenFiles({ taken: { snapshot } }: OpenChange, withheld: number): string[] {
  const missed = [...(snapshot?.missed ?? []), ...(snapshot?.leftOut ?? [])];
  return [
    ...(withheld > 0 ? [`Never shown: ${count(withheld, 'file')} of credentials.`] : []),
    ...(missed.length > 0 ? [`Not measured: ${listOf(missed.map(({ item, reason }) => `${item} (${reason})`))}.`] : []),
  ];
}

/** Measures the working tree's snapshot. A model's leads say only where to look. */
export async function buildDossier(
  opened: OpenChange,
  idea: string,
  options: DossierOptions,
  leads?: Leads,
): Promise<Dossier> {
  const { head, tree } = opened.taken.change;
  options.onProgress?.('Reading the project');
  const [every, history] = await Promise.all([opened.reader.after.paths(), readHistory(opened)]);
  const paths = every.filter((path) => !isSensitiveFile(path));
  const others = new Set(paths.filter((path) => !path.toLowerCase().endsWith('.md') || !isRuleFile(path)));
  const relevance = await rankFiles(opened, idea, paths, leads?.terms);
  options.signal?.throwIfAborted();
  const latest = new Set([...history.uncommitted, ...history.commits.flatMap((commit) => commit.paths), ...paths]);
  const code = await describeCode(
    opened,
    { ...relevance, candidates: relevance.candidates.filter(({ path }) => others.has(path)) },
    { latest: [...latest].filter((path) => others.has(path)), commits: history.commits, leads: leads?.files ?? [] },
  );
  const { terms } = relevance;
  const relevant = code.paths;
  const rules = await describeRules(opened, paths, { relevant, terms, room: ROOM.rules });
  const ifAny = async (measure: () => Promise<Section> | Section): Promise<Section> =>
    paths.length > 0 ? measure() : onlyUnknown();
  const before = [
    fitted(await ifAny(() => describeTests(opened, paths, relevant, options)), ROOM.tests),
    fitted(await describeFailures(opened, terms, relevant), ROOM.failures),
    fitted(await describeLayout(opened, paths), ROOM.layout),
  ];
  options.signal?.throwIfAborted();
  const after = [
    fitted(await ifAny(() => describeDependencies(opened, paths, relevant)), ROOM.dependencies),
    fitted(await describeHistory(opened, history, relevant), ROOM.history),
  ];
  const taken = sizeOf([rules, ...before, ...after].flatMap(({ documents }) => documents));
  const sections = [...before, fitted(await ifAny(() => code), ROOM.all - ROOM.unknowns - taken), ...after];

  const unknown = await measuredDocument(opened, 'unknowns', [
    ...(paths.length === 0 ? ['The repository is empty, so there is no code, test or dependency to measure.'] : []),
    ...[rules, ...sections].flatMap(({ unknowns }) => unknowns),
    ...unseenFiles(opened, every.length - paths.length),
    'Nothing was measured of how the project is used, or of what the idea would cost to run.',
  ]);
  const documents = merged([
    ...rules.documents,
    tokensOf(unknown) <= ROOM.unknowns ? unknown : cutTo({ ...unknown, note: 'cut short' }, ROOM.unknowns),
    ...sections.flatMap((section) => section.documents),
  ]);
  const drafts = sections.flatMap(({ facts }) => facts);
  return {
    version: 1,
    head,
    tree,
    facts: await confirmed(opened, documents, drafts),
    rules: rules.rules,
    unknowns: unknown.lines.map(({ text }) => text),
    exhibits: documents,
  };
}
