import { ReadbackError } from '../../../core/errors.ts';
import { type Delivery, undelivered } from '../../../services/alerts/index.ts';
import { obstacleTo } from '../../../services/alerts/senders/index.ts';
import { withJobContext } from '../../watch/index.ts';

export interface AlertHealth {
  /** An obstacle is no fault of the setup: this shell may lack what cron has. */
  targets: { name: string; kind: string; obstacle: string | null }[];
  undelivered: Delivery[];
}

/** As `watch` would find them from this folder. It calls no service. */
export function examineAlerts(cwd: string | undefined): Promise<AlertHealth> {
  return withJobContext({ cwd }, async ({ settings, journal }) => ({
    targets: Object.entries(settings.notify).map(([name, target]) => ({
      name,
      kind: target.kind,
      obstacle: obstacleTo(target) ?? null,
    })),
    undelivered: undelivered(journal),
  })).catch((error: unknown) => {
    // The guarantees speak of broken settings and of a broken journal.
    if (error instanceof ReadbackError) return { targets: [], undelivered: [] };
    throw error;
  });
}
