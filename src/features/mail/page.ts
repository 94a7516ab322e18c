import { listOf, shortId } from '../../core/words.ts';
import { badge, checklist, html, type Part, paragraph, section } from '../../presentation/html/markup.ts';
import { empty, emptyUntil, heading, type Page, type Visit, when } from '../../presentation/web/layout.ts';
import { readMail } from './recent.ts';
import type { Measured } from './store.ts';

function messageRow({ message, validity }: Measured): [Part, Part] {
  const { id, state, from, to, about, text, answer, at } = message;
  const subjects =
    about.length > 0 &&
    ` · about ${listOf(
      about.map(({ name }) => name),
      20,
    )}`;
  const doubt =
    validity.is !== 'valid' && `${validity.is === 'void' ? 'Void' : 'It cannot be confirmed'}: ${validity.reason}.`;
  return [
    badge(validity.is === 'void' ? 'void' : state),
    html`<p id="${id}" tabindex="-1" data-stop><b>${from ?? 'No mailbox'} → ${to}</b> <span class="dim">${id} · ${when(at.sent)}${subjects}</span></p>
${validity.is === 'void' ? html`<details><summary class="dim">${doubt}</summary>${paragraph(text)}</details>` : [paragraph(text), doubt && paragraph(doubt, 'text dim')]}
${answer && html`<figure class="turn"><figcaption>${to} answered</figcaption><pre>${answer}</pre></figure>`}`,
  ];
}

export async function mailPage(visit: Visit): Promise<Page> {
  const { project } = visit;
  const { seats: mailboxes, messages } = project ? await readMail(project) : { seats: [], messages: [] };
  const seatRows = mailboxes.map(({ name, occupant, agent, session, seen }): [Part, Part] => {
    const unread = messages.filter(
      ({ message, validity }) => message.to === name && message.state === 'sent' && validity.is !== 'void',
    );
    return [
      badge(occupant ? 'taken' : 'empty'),
      html`<b>${name}</b> <span class="dim">${agent} ${shortId(session)} · ${occupant ? 'last seen' : 'ended'} ${when(seen)} · ${unread.length} unread</span>`,
    ];
  });
  const none = emptyUntil(
    visit,
    'No mailbox is taken',
    'Agents that work side by side in a repository can write to each other. After `readback init`, start a message to each with the name of its mailbox, as in `READBACK_SEAT=lead`.',
    'readback mail --help',
  );
  const quiet = empty(
    'No mail yet',
    'A message holds only while its mailbox and its subject stay as they were.',
    'readback mail --help',
  );
  return {
    tab: '/mail',
    title: 'Mail',
    isLive: true,
    body: [
      heading(
        'Mailboxes and mail',
        'Which agent holds each mailbox, and what they have told each other. Mail carries no authority.',
      ),
      mailboxes.length + messages.length === 0
        ? none
        : [
            section('Mailboxes', checklist(seatRows)),
            section('Latest messages', checklist(messages.map(messageRow)) || quiet),
          ],
    ],
  };
}
