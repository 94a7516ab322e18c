import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedSeat } from '../seats/scripted-seat.ts';
import { shop } from '../support/shop.ts';
import { claudeTranscript } from '../support/transcripts.ts';

export const ASK = 'Raise the tax to 25 percent, and add a discount function.';
export const cite = (exhibit, quote, line = 1) => ({ exhibit, line, quote });
export const item = (status, asked, ...evidence) => ({
  what: 'the thing',
  asked: typeof asked === 'string' ? cite('turn 1', asked) : asked,
  evidence,
  why: 'As cited.',
  status,
});
export const NEW_RATE = cite('src/price.js', 'amount * 1.25', 6);
export const TAX_SHOWN = item('shown', 'Raise the tax to 25 percent', NEW_RATE);

/** A shop whose tax was raised, with a scripted witness. `answer` may be a list of items. */
export async function witnessed(answer, { files = {}, settings = {}, seat: extra = {} } = {}) {
  const seat = await scriptedSeat(Array.isArray(answer) ? () => ({ items: answer }) : answer, extra);
  const repo = shop({ 'readback.yaml': JSON.stringify({ seats: { judge: seat.settings }, ...settings }), ...files });
  repo.edit('src/price.js', 'amount * 1.2', 'amount * 1.25');
  const verify = (...args) => repo.verify(['--static', '--witness', ...(args.length > 0 ? args : ['--ask', ASK])]);
  return { repo, verify, requests: seat.requests };
}

export function transcriptOf(repo, steps, file = join(repo.root, '..', 'session.jsonl')) {
  writeFileSync(file, claudeTranscript(steps, { cwd: repo.root }));
  return file;
}
