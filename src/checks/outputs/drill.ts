import type { Drill } from '../check.ts';
import { expectCatch, expectSilence } from '../drill.ts';
import type { Drilled } from '../drilled.ts';
import { samplesOf } from './samples.ts';

export const drill: Drill = async ({ evidence: { contract }, judge }) => {
  if (!contract) return [];
  const drilled: Drilled[] = [];
  for (const given of contract.outputs ?? []) {
    const path = given.path.replaceAll('*', 'drill').replace(/\.(gz|tsv)$/i, '.drill');
    const { output, good, malformed } = samplesOf(given, path);
    const writing = (text: string | undefined) =>
      judge({ contract: { ...contract, outputs: [output] }, edits: text === undefined ? [] : [{ path, text }] });
    // What is as on the base counts as unwritten, so each sample must differ from whatever is there.
    drilled.push(...expectSilence(await writing(`${good}\n`)));
    const faults = { 'an empty': '', 'an unwritten': undefined, ...(malformed && { 'a malformed': malformed }) };
    for (const [kind, text] of Object.entries(faults))
      drilled.push(expectCatch(`${kind} ${given.path}`, await writing(text), 'It passed.'));
  }
  return drilled;
};
