import { ago, shorten } from '../../../core/words.ts';
import { type Paint, plain } from '../../../presentation/text/terminal.ts';
import type { LiveEvent } from '../pinned.ts';
import type { RunView } from '../view.ts';
import { STATUS_STYLES } from './screen.ts';

const WIDEST = 200;

export function formatLive({ kind, text }: LiveEvent, paint: Paint): string {
  const shown = shorten(plain(text.trim()), WIDEST);
  return {
    step: shown,
    command: `  $ ${shown}`,
    file: `  ${paint('green', 'touches')} ${shown}`,
    outside: `  ${paint('red', 'touches, outside what is allowed:')} ${shown}`,
    denied: `  ${paint('yellow', 'denied:')} ${shown}`,
    notice: paint('dim', `  | ${shown}`),
  }[kind];
}

export function formatRunList(views: readonly RunView[], paint: Paint): string {
  if (views.length === 0) return 'There are no runs here. Begin one with `readback run CONTRACT`.\n';
  const widthOf = (field: 'id' | 'status'): number => Math.max(...views.map((view) => view[field].length));
  return views
    .map(
      ({ id, status, began, title }) =>
        `${id.padEnd(widthOf('id'))}  ${paint(STATUS_STYLES[status], status.padEnd(widthOf('status')))}  ${paint('dim', ago(began).padEnd(14))}  ${plain(title)}\n`,
    )
    .join('');
}
