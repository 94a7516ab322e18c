import { resolve } from 'node:path';
import type { VerifyOptions } from '../../engine/options.ts';

const SWITCHES = ['static', 'fresh', 'affected', 'probe', 'witness', 'review'] as const;

/** What decides which change is judged, and by which checks. The person's words stay out of the journal. */
export function flagsOf(options: VerifyOptions): string[] | undefined {
  const { cwd = '.', base, head, contract, transcript, ask, seats = [] } = options;
  const pathOf = (path: string | undefined): string | undefined => path && resolve(cwd, path);
  const values = {
    base,
    head,
    contract: pathOf(contract),
    transcript: pathOf(transcript),
    ask: ask?.length ? 'YOUR WORDS' : undefined,
  };
  const flags = [
    ...Object.entries(values).flatMap(([name, value]) => (value ? [`--${name}`, value] : [])),
    ...SWITCHES.flatMap((name) => (options[name] ? `--${name}` : [])),
    ...seats.flatMap((seat) => ['--seat', seat]),
  ];
  return flags.length > 0 ? flags : undefined;
}
