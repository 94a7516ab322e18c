import { expect } from 'vitest';
import { estimateTokens } from '../../src/core/seat.ts';
import { withOpenChange } from '../../src/engine/open-change.ts';
import { buildDossier } from '../../src/features/grill/dossier/index.ts';
import { confirmCitation, presentDocuments } from '../../src/services/models/prompt-document.ts';
import { withProject } from '../../src/services/project.ts';

export const TOKEN = ['ghp', 'Zx81Kq0mP4vTn7Lb2Wc9Yd5Rf3Hs6Jg1AeUo'].join('_');

export const onGround = (repo, work) =>
  withProject({ cwd: repo.root, home: repo.home }, (project) => withOpenChange(project, work));

/** Also holds every dossier to what all of them promise. */
export async function dossierOf(repo, idea, runsTests = false) {
  const dossier = await onGround(repo, (ground) => buildDossier(ground, idea, { runsTests }));
  const { exhibits, facts, rules } = dossier;
  const names = exhibits.map(({ name }) => name);
  const shown = presentDocuments(exhibits);
  expect(JSON.parse(JSON.stringify(dossier))).toStrictEqual(dossier);
  expect(estimateTokens(shown)).toBeLessThanOrEqual(20_000);
  expect(new Set(names).size).toBe(names.length);
  expect(names).toContain('unknowns');
  expect(names.slice(0, rules.length)).toEqual(rules.map(({ id }) => id));
  for (const { citation } of [...facts, ...rules]) {
    const claimed = { line: citation.line, quote: citation.quote.replace(/…$/, '') };
    expect(names.some((exhibit) => confirmCitation(exhibits, { exhibit, ...claimed }))).toBe(true);
  }
  return {
    ...dossier,
    names,
    shown,
    says: (topic) => facts.filter((fact) => fact.topic === topic).map(({ says }) => says),
    unknown: dossier.unknowns.join('\n'),
  };
}
