import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import * as z from 'zod/mini';
import { ModelPicker } from '../../src/services/models/picker.ts';
import { parseSettings } from '../../src/services/settings/schema.ts';

export const PROMPT = { instructions: 'Judge it.', input: 'The wörk.' };
export const SCHEMA = z.object({
  verdict: z.enum(['good', 'bad']),
  note: z.optional(z.string()),
  lines: z.nullish(z.array(z.object({ line: z.nullish(z.int()) }))),
});
export const GOOD = { verdict: 'good' };

/** With a PATH and a HOME of its own, so that no agent CLI of this machine is found. */
export function seatingFor(settings, options = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'readback-seats-')));
  for (const name of ['PATH', 'HOME', 'CODEX_HOME', 'GEMINI_CLI_HOME']) vi.stubEnv(name, root);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  const parsed = parseSettings(JSON.stringify(settings), 'readback.yaml');
  return { root, seating: new ModelPicker({ settings: parsed, stateFolder: root, root, ...options }) };
}
