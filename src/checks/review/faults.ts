import type { Citation } from '../../core/citation.ts';
import type { ChangedLine, Observation } from './ask.ts';

/** All that was said of one place in the change. */
export interface Fault {
  place: ChangedLine;
  observations: Observation[];
}

function overlaps(place: ChangedLine, { source, file, line = 0, quote }: Citation): boolean {
  const isSameText = place.file === file && place.source === source;
  return (
    isSameText && place.line < line + quote.split('\n').length && line < place.line + place.quote.split('\n').length
  );
}

/** Of a race, one reviewer names the check and another the use, and either may cite the other line second. */
function isSameFault(a: Observation, b: Observation): boolean {
  if (overlaps(a.place, b.place)) return true;
  const cites = (one: Observation, other: Observation): boolean =>
    one.citations.some((cited) => overlaps(other.place, cited));
  return a.reviewer !== b.reviewer && a.kind === b.kind && (cites(a, b) || cites(b, a));
}

const byPlace = ({ place: a }: { place: ChangedLine }, { place: b }: { place: ChangedLine }): number =>
  a.file.localeCompare(b.file, 'en') || a.line - b.line || a.source.localeCompare(b.source, 'en');

/** The faults and their places are the same in whatever order the observations come. */
export function mergeObservations(observations: readonly Observation[]): Fault[] {
  let faults: Fault[] = [];
  for (const observation of observations.toSorted(byPlace)) {
    const same = faults
      .filter((fault) => fault.observations.some((other) => isSameFault(observation, other)))
      .sort(byPlace);
    faults = [
      ...faults.filter((fault) => !same.includes(fault)),
      {
        place: (same[0] ?? observation).place,
        observations: [...same.flatMap((fault) => fault.observations), observation],
      },
    ];
  }
  return faults.sort(byPlace);
}
