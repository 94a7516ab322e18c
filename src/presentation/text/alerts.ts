import { ago, count } from '../../core/words.ts';
import type { Delivery } from '../../services/alerts/index.ts';
import { plain } from './terminal.ts';

function lineFor([first, ...others]: Delivery[]): string[] {
  if (!first) return [];
  const { target, title, time, isDelivered, isGivenUp, why } = first;
  const what = others.length > 0 ? `${count(others.length + 1, 'alert')}, the first "${title}"` : `"${title}"`;
  if (isDelivered) return [`Delivered to ${target}: ${what}.`];
  const next = isGivenUp ? 'Given up' : 'Kept for the next try';
  return [`Not delivered to ${target}: ${what} (${ago(time)}). ${next}. Cause: ${why ?? 'unknown'}.`];
}

/** One line for each target and fate, however many alerts share it. */
export function deliveryLines(deliveries: readonly Delivery[]): string[] {
  const groups = new Map<string, Delivery[]>();
  for (const delivery of deliveries) {
    const fate = JSON.stringify([delivery.target, delivery.isDelivered, delivery.isGivenUp, delivery.why]);
    groups.set(fate, [...(groups.get(fate) ?? []), delivery]);
  }
  return [...groups.values()].flatMap(lineFor).map(plain);
}
