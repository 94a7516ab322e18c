import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, WorkflowHandle } from '@temporalio/client';
import { ReadbackError } from '../../../core/errors.ts';
import { fingerprint } from '../../../core/fingerprint.ts';
import { type Order, type Progress, queueOf, ROLES, type Role } from './order.ts';
import { connectConfig, loadTemporal, unreachable } from './sdk.ts';

const ANSWER_MS = 20_000;
const ACTIVITY_QUEUE = 2;
const FIRST_POLL_MS = 2000;

export type Update = 'approve' | 'decline' | 'send-back' | 'retry';

export interface Standing {
  isOpen: boolean;
  /** Why the last try of the step that is under way failed. */
  failure?: string;
}

/** The submitter's end of Temporal. */
export class Link {
  readonly address: string;
  readonly #client: Client;
  readonly #signal: AbortSignal | undefined;

  private constructor(address: string, client: Client, signal: AbortSignal | undefined) {
    this.address = address;
    this.#client = client;
    this.#signal = signal;
  }

  static async open(address: string, signal: AbortSignal | undefined): Promise<Link> {
    const { Client, Connection } = loadTemporal('client');
    const { namespace, options } = connectConfig(address);
    try {
      const connection = await Connection.connect(options);
      await connection.workflowService.describeNamespace({ namespace });
      return new Link(address, new Client({ connection, namespace }), signal);
    } catch (error) {
      throw unreachable(address, error);
    }
  }

  close(): Promise<void> {
    return this.#client.connection.close();
  }

  /** False if that run exists already. */
  async start(order: Order): Promise<boolean> {
    const options = { workflowId: order.spec.id, taskQueue: queueOf(order.queue, 'judge'), args: [order] };
    try {
      await this.#client.workflow.start('readbackRun', { ...options, workflowIdReusePolicy: 'REJECT_DUPLICATE' });
      return true;
    } catch (error) {
      if (error instanceof loadTemporal('client').WorkflowExecutionAlreadyStartedError) return false;
      throw unreachable(this.address, error);
    }
  }

  async unservedRoles(queue: string): Promise<Role[]> {
    const { namespace } = this.#client.options;
    const isServed = async (role: Role): Promise<boolean> => {
      const request = { namespace, taskQueue: { name: queueOf(queue, role) }, taskQueueType: ACTIVITY_QUEUE };
      return (await this.#client.workflowService.describeTaskQueue(request)).pollers.length > 0;
    };
    const ask = async (): Promise<Role[]> =>
      (await Promise.all(ROLES.map(async (role) => ((await isServed(role)) ? [] : role)))).flat();
    // A worker that has only just started has not polled yet.
    return (await ask()).length > 0 ? sleep(FIRST_POLL_MS).then(ask) : [];
  }

  /** Undefined while Temporal or every judge is unreachable. */
  async progress(id: string, after: number): Promise<(Progress & Standing) | undefined> {
    try {
      return await this.#call(id, async (handle) => {
        const { status, raw } = await handle.describe();
        const failure = raw.pendingActivities?.[0]?.lastFailure?.message ?? undefined;
        return {
          ...(await handle.query<Progress, [number]>('progress', after)),
          isOpen: status.name === 'RUNNING',
          failure,
        };
      });
    } catch (error) {
      this.#signal?.throwIfAborted();
      if (!(error instanceof loadTemporal('client').WorkflowNotFoundError)) return undefined;
      throw this.noSuchRun(id);
    }
  }

  /**
   * Gives the reason if it changed nothing. The same words after the same number of `steps` reach the workflow once,
   * whoever sends them: a second update, arriving while the first is acted on, can leave a history that does not replay.
   */
  async update(id: string, steps: number, name: Update, ...args: string[]): Promise<string | null> {
    const send = (updateId?: string): Promise<string | null> =>
      this.#call(id, (handle) =>
        handle.executeUpdate<string | null, [string]>(name, { args: args as [string], updateId }),
      );
    try {
      // Temporal remembers a refusal or a failure too, and its cause may be gone, as when a key has been listed since.
      const flaw = await send(fingerprint(steps, name, ...args)).catch((error: unknown) => {
        if (error instanceof loadTemporal('client').WorkflowUpdateFailedError) return error.message;
        throw error;
      });
      return flaw === null ? null : await send();
    } catch (error) {
      this.#signal?.throwIfAborted();
      return error instanceof loadTemporal('client').WorkflowNotFoundError
        ? 'its workflow has ended'
        : 'no judge answered';
    }
  }

  /** False if Temporal does not know it. */
  async cancel(id: string): Promise<boolean> {
    try {
      await this.#call(id, (handle) => handle.cancel());
      return true;
    } catch (error) {
      if (error instanceof loadTemporal('client').WorkflowNotFoundError) return false;
      throw unreachable(this.address, error);
    }
  }

  noSuchRun(id: string): ReadbackError {
    return new ReadbackError(
      `Temporal at ${this.address} has no run "${id}". Check TEMPORAL_NAMESPACE. If its history was deleted, close it with --cancel.`,
    );
  }

  #call<T>(id: string, work: (handle: WorkflowHandle) => Promise<T>): Promise<T> {
    const client = this.#client;
    const timed = (): Promise<T> =>
      client.withDeadline(Date.now() + ANSWER_MS, () => work(client.workflow.getHandle(id)));
    // The SDK never takes its listener off a signal, so each call gets one of its own.
    return this.#signal ? client.withAbortSignal(AbortSignal.any([this.#signal]), timed) : timed();
  }
}
