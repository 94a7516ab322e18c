import type { CheckDrill, Drilled } from '../../checks/drilled.ts';
import { count, listOf, shorten } from '../../core/words.ts';
import { type Paint, plain, STYLE_OF } from '../../presentation/text/terminal.ts';

const LONGEST_CATCH = 140;
const LABELS: Record<Drilled['result'], [words: string, style: keyof typeof STYLE_OF]> = {
  caught: ['caught', 'pass'],
  'not-a-check': ['not a check', 'block'],
  'false-alarm': ['false alarm', 'block'],
  unknown: ['unknown', 'unknown'],
  skipped: ['not drilled', 'skipped'],
};

export function checkDrillSummary({ checks }: CheckDrill): string {
  if (checks.length === 0) return 'nothing to drill: there is no repository here, and no job in the settings';
  const having = (wanted: Drilled['result']) => checks.filter(({ result }) => result === wanted);
  const others = (['not-a-check', 'false-alarm', 'unknown', 'skipped'] as const).flatMap((result) => {
    const ids = [...new Set(having(result).map(({ id }) => id))];
    return ids.length > 0 ? `${LABELS[result][0]}: ${listOf(ids)}` : [];
  });
  return [`${count(having('caught').length, 'planted fault')} caught`, ...others].join('; ');
}

export function formatCheckDrill(drill: CheckDrill, paint: Paint): string {
  const { result, checks } = drill;
  const width = Math.max(...checks.map(({ id }) => plain(id).length));
  const rows = checks.flatMap(({ id, fault, result: fate, says }) => {
    const [words, style] = LABELS[fate];
    const why = fate === 'caught' ? paint('dim', shorten(plain(says), LONGEST_CATCH)) : plain(says);
    return [
      `  ${paint(STYLE_OF[style], words.padEnd(11))}  ${plain(id).padEnd(width)}  ${plain(fault)}`,
      `${' '.repeat(width + 17)}${why}`,
    ];
  });
  const verdict = paint(STYLE_OF[result === 'fail' ? 'block' : result], paint('bold', result.toUpperCase()));
  const silence = result === 'pass' ? ['', 'The clean cases raised no alarm.'] : [];
  return `${[`${verdict}  ${plain(checkDrillSummary(drill))}`, ...(rows.length > 0 ? ['', ...rows] : []), ...silence].join('\n')}\n`;
}
