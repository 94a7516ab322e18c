import type { Citation } from '../../core/citation.ts';
import type { Place, Sighting } from './ask.ts';

/** All that was said of one place in the change. */
export interface Fault {
  place: Place;
  sightings: Sighting[];
}

function overlaps(place: Place, { source, file, line = 0, quote }: Citation): boolean {
  const isSameText = place.file === file && place.source === source;
  return (
    isSameText && place.line < line + quote.split('\n').length && line < place.line + place.quote.split('\n').length
  );
}

/** Of a race, one reviewer names the check and another the use, and either may cite the other line second. */
function isSameFault(a: Sighting, b: Sighting): boolean {
  if (overlaps(a.place, b.place)) return true;
  const cites = (one: Sighting, other: Sighting): boolean =>
    one.citations.some((cited) => overlaps(other.place, cited));
  return a.reviewer !== b.reviewer && a.kind === b.kind && (cites(a, b) || cites(b, a));
}

const byPlace = ({ place: a }: { place: Place }, { place: b }: { place: Place }): number =>
  a.file.localeCompare(b.file, 'en') || a.line - b.line || a.source.localeCompare(b.source, 'en');

/** The faults and their places are the same in whatever order the sightings come. */
export function mergeSightings(sightings: readonly Sighting[]): Fault[] {
  let faults: Fault[] = [];
  for (const sighting of sightings.toSorted(byPlace)) {
    const same = faults.filter((fault) => fault.sightings.some((other) => isSameFault(sighting, other))).sort(byPlace);
    faults = [
      ...faults.filter((fault) => !same.includes(fault)),
      { place: (same[0] ?? sighting).place, sightings: [...same.flatMap((fault) => fault.sightings), sighting] },
    ];
  }
  return faults.sort(byPlace);
}
