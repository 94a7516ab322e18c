import { messageOf } from '../../../core/errors.ts';
import { workflowsPath } from '../../../platform/package-files.ts';
import { type ProjectOptions, withProject } from '../../../services/project.ts';
import type { LiveEvent } from '../pinned.ts';
import { activitiesOf } from './activities.ts';
import { queueOf, type Role } from './order.ts';
import { connectConfig, loadTemporal, unreachable, workflowLibraryFolders } from './sdk.ts';
import { SharedGit } from './shared-git.ts';

export interface ServeOptions extends ProjectOptions {
  address: string;
  remote: string;
  roles: readonly Role[];
  /** Steps at once, for each role. */
  jobs: number;
  signal: AbortSignal;
  onNotice(text: string): void;
  onLive(id: string, event: LiveEvent): void;
}

/** Serves this repository's runs until it is aborted. The steps that it is at are then handed to another machine. */
export function serveRuns({
  address,
  remote,
  roles,
  jobs,
  signal,
  onNotice,
  onLive,
  ...place
}: ServeOptions): Promise<void> {
  const { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } = loadTemporal('worker');
  const { Context } = loadTemporal('activity');
  const { namespace, options } = connectConfig(address);
  return withProject(place, async (project) => {
    const shared = await SharedGit.open(project, remote);
    const queue = await shared.queue();
    const logger = new DefaultLogger('WARN', ({ message, meta }) => {
      // A work machine has none on purpose.
      if (message.startsWith('No workflows registered')) return;
      onNotice(meta?.error ? `${message}: ${messageOf(meta.error).replace(/\s*\n\s*/g, ' ')}` : message);
    });
    const logging = { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} };
    Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging } });
    const refuse = (error: unknown): never => {
      throw unreachable(address, error);
    };
    const connection = await NativeConnection.connect(options).catch(refuse);
    await connection.workflowService.describeNamespace({ namespace }).catch(async (error) => {
      // An open connection keeps the process alive.
      await connection.close();
      refuse(error);
    });
    const machine = { project, shared, onLive, context: () => Context.current() };
    const workers = await Promise.all(
      roles.map((role) =>
        Worker.create({
          connection,
          namespace,
          taskQueue: queueOf(queue, role),
          activities: activitiesOf(machine, role),
          // What decides a run's course runs only where it is judged.
          workflowsPath: role === 'judge' ? workflowsPath : undefined,
          bundlerOptions: {
            webpackConfigHook: (config) => ({
              ...config,
              resolve: { ...config.resolve, modules: ['node_modules', ...workflowLibraryFolders()] },
            }),
          },
          maxConcurrentActivityTaskExecutions: jobs,
          maxHeartbeatThrottleInterval: '2 seconds',
        }),
      ),
    );
    onNotice(`Serving ${roles.map((role) => queueOf(queue, role)).join(' and ')} in the namespace ${namespace}.`);
    if (roles.length > 1) onNotice('An agent works on the machine that judges it. Give --role to keep the two apart.');
    const stopped = new Promise((stop) => (signal.aborted ? stop(undefined) : signal.addEventListener('abort', stop)));
    await Promise.all(workers.map((worker) => worker.runUntil(stopped)));
    await connection.close();
  });
}
