import type { Citation } from '../../../core/citation.ts';
import { groupBy } from '../../../core/collections.ts';
import { shorten, shortId } from '../../../core/words.ts';
import type { Topic } from '../../../engine/section.ts';
import { type Paint, plain } from '../../../presentation/text/terminal.ts';
import type { Dossier, Fact, ProjectRule } from './dossier.ts';

const TITLES: Record<Topic, string> = {
  layout: 'Layout',
  code: 'Code related to the idea',
  dependencies: 'Dependencies',
  tests: 'Tests',
  history: 'History',
  failures: 'Earlier failures',
};
const QUOTE_COLUMNS = 100;

const oneLine = (text: string): string => plain(shorten(text.replace(/\s+/g, ' ').trim(), QUOTE_COLUMNS));
const placeOf = ({ file = '', line }: Citation): string => plain(`${file}:${line}`);

/** A measured fact is its own quote, so only a file's line is worth repeating. */
function factLines({ topic, says, citation }: Fact, paint: Paint): string[] {
  const isQuoted = topic === 'code' && citation.file !== undefined;
  return [
    `  ${plain(says)}`,
    ...(isQuoted ? [paint('dim', `    ${placeOf(citation)}  ${oneLine(citation.quote)}`)] : []),
  ];
}

function ruleLines(rules: readonly ProjectRule[], paint: Paint): string[] {
  const width = Math.max(...rules.map(({ id }) => id.length));
  return rules.map(({ id, kind, citation }) => {
    const titled = citation.quote.replace(/^(#+ )(?:[IVX]+\. )?(.*)\n/, '$1$2: ');
    const bare = titled.replace(/^\s*(#+|[-*+|]|\d+[.)])\s+/, '').replaceAll('**', '');
    const text = bare.startsWith(id) ? bare.slice(id.length).replace(/^[\s:.|—–-]+/, '') : bare;
    const mark = kind === 'never-again' ? paint('yellow', 'never again: ') : '';
    return `  ${paint('cyan', plain(id).padEnd(width))}  ${mark}${oneLine(text)} ${paint('dim', `(line ${citation.line})`)}`;
  });
}

export function formatDossier({ head, tree, facts, rules, unknowns }: Dossier, paint: Paint): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', paint('bold', title), ...lines] : [];
  return [
    `${paint('bold', 'Dossier')} of the working tree ${shortId(tree)}, ${head ? `on commit ${shortId(head)}` : 'before any commit'}`,
    ...[...groupBy(rules, ({ citation }) => citation.file ?? '')].flatMap(([file, some]) =>
      section(`Rules in ${plain(file)}`, ruleLines(some, paint)),
    ),
    ...Object.entries(TITLES).flatMap(([topic, title]) =>
      section(
        title,
        facts.filter((fact) => fact.topic === topic).flatMap((fact) => factLines(fact, paint)),
      ),
    ),
    ...section(
      'Not known',
      unknowns.map((unknown) => `  ${paint('magenta', '?')} ${plain(unknown)}`),
    ),
    '',
  ].join('\n');
}
