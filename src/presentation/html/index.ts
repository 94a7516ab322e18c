import { basename } from 'node:path';
import type { Report } from '../../core/verdict.ts';
import { withProject } from '../../services/project.ts';
import { documentOf } from './document.ts';
import { html } from './markup.ts';
import { readDiff } from './read-diff.ts';
import { STYLE } from './style.ts';
import { verdictHtml } from './verdict.ts';

/** One file with no script, which needs nothing beside it. */
export function formatHtml(report: Report, cwd: string | undefined): Promise<string> {
  return withProject({ cwd }, async ({ repository }) => {
    const name = basename(repository.root);
    const origin = `Readback on ${name} · ${new Date().toISOString().slice(0, 16).replace('T', ' ')} UTC`;
    const body = verdictHtml(report, origin, { diff: await readDiff(repository, report) });
    return documentOf(`${report.verdict} · ${name} · Readback`, html`<main>${body}</main>`, { style: STYLE });
  });
}
