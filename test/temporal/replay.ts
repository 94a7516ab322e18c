import { resolve } from 'node:path';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';

Runtime.install({ logger: new DefaultLogger('ERROR'), telemetryOptions: { logging: { filter: 'ERROR' } } });

export const replay = (history) => Worker.runReplayHistory({ workflowsPath: resolve('dist/workflows.cjs') }, history);
