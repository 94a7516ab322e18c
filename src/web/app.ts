import { resolve } from 'node:path';
import { Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { timingSafeEqual } from 'hono/utils/buffer';
import { messageOf } from '../core/errors.ts';
import { driftPage } from '../features/drift/index.ts';
import { grillingPage, grillingsPage } from '../features/grill/index.ts';
import { conversationPage, conversationsPage, journalPage, verdictsPage } from '../features/log/index.ts';
import { mailPage } from '../features/mail/index.ts';
import { runPage, runsPage } from '../features/run/index.ts';
import { jobsPage } from '../features/watch/index.ts';
import { policyFor } from '../presentation/html/document.ts';
import { ASSETS, empty, NEW_TOKEN, type Page, pageHtml, refusalHtml, type Visit } from '../presentation/web/layout.ts';
import { withJournal } from '../services/location.ts';
import type { Access } from './access.ts';
import { entryPage, exchangePage } from './entry-page.ts';
import { waitingPage } from './waiting-page.ts';

/** A page is undefined when there is no such thing. */
const ROUTES: Record<string, (visit: Visit) => Page | undefined | Promise<Page | undefined>> = {
  '/': waitingPage,
  '/verdicts': verdictsPage,
  '/runs': runsPage,
  '/runs/:id': runPage,
  '/grillings': grillingsPage,
  '/grillings/:id': grillingPage,
  '/mail': mailPage,
  '/jobs': jobsPage,
  '/drift': driftPage,
  '/journal': journalPage,
  '/journal/:id': entryPage,
  '/conversations': conversationsPage,
  '/conversations/:id': conversationPage,
  '/exchanges/:id': exchangePage,
};

// With any port, since a tunnel may use another.
const LOOPBACK = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
const COOKIE_SECONDS = 365 * 86_400;
const HEADERS = {
  'Content-Security-Policy': `${policyFor(ASSETS)}; frame-ancestors 'none'`,
  'Cache-Control': 'no-store',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};
const MISSING: Page = {
  title: 'Not found',
  body: empty('There is no such page here', 'The address may be mistyped, or belong to another repository.'),
};

/** `place` names the repository on every page. */
export function createApp({ token, cookie }: Access, cwd: string | undefined, place: string): Hono {
  const app = new Hono({ strict: false });
  app.use(async (context, next) => {
    const { req: request } = context;
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    // A site that points its own name at this machine still sends that name.
    if (!LOOPBACK.test(request.header('host') ?? '')) return context.text('Open this page at 127.0.0.1.\n', 403);
    const given = request.query('token');
    if (!(await timingSafeEqual(given ?? getCookie(context, cookie) ?? '', token()))) {
      if (!given && getCookie(context, cookie))
        return context.html(refusalHtml('This page needs its new token', NEW_TOKEN), 401);
      const why =
        'Open the whole address that `readback ui` printed, once. After that, bookmarks work in this browser.';
      return context.html(refusalHtml('This page needs its token', why), 401);
    }
    if (request.method !== 'GET' && request.method !== 'HEAD')
      return context.text('This page only reads.\n', 405, { Allow: 'GET, HEAD' });
    if (given) setCookie(context, cookie, given, { httpOnly: true, sameSite: 'Strict', maxAge: COOKIE_SECONDS });
    return next();
  });
  for (const [route, pageFor] of Object.entries(ROUTES))
    app.get(route, async (context) => {
      const asked = { cwd, id: context.req.param('id') ?? '', query: context.req.query() };
      const page = await withJournal({ cwd }, async (journal, project) => {
        const found = await pageFor({ ...asked, journal: journal(), project });
        return found && { ...found, folder: found.folder ?? project?.repository.root ?? resolve(cwd ?? '.') };
      });
      return page ? context.html(pageHtml(page, place)) : context.notFound();
    });
  app.notFound((context) => context.html(pageHtml(MISSING, place), 404));
  app.onError((error, context) =>
    context.html(pageHtml({ title: 'Fault', body: empty('This page cannot be shown', messageOf(error)) }, place), 500),
  );
  return app;
}
