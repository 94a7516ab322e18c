import { createRequire } from 'node:module';
import type { ClientConnectConfig } from '@temporalio/envconfig';
import manifest from '../../../../package.json' with { type: 'json' };
import { messageOf, ReadbackError } from '../../../core/errors.ts';
import { loadLibrary } from '../../../platform/package-files.ts';

interface Peers {
  client: typeof import('@temporalio/client');
  worker: typeof import('@temporalio/worker');
  activity: typeof import('@temporalio/activity');
}

/** The packages are optional peers, since they are several times the size of Readback. */
function requireFrom(peer: keyof typeof manifest.peerDependencies): NodeJS.Require {
  try {
    // The worker's package brings the others, which a global install leaves inside it.
    return createRequire(createRequire(import.meta.url).resolve(peer));
  } catch {
    throw new ReadbackError(
      `--temporal needs Temporal's SDK, which is not installed. Run \`npm install -g ${peer}@${manifest.peerDependencies[peer]}\`, or without -g where Readback is a project's dependency.`,
    );
  }
}

export function loadTemporal<Name extends keyof Peers>(name: Name): Peers[Name] {
  return requireFrom(name === 'client' ? '@temporalio/client' : '@temporalio/worker')(`@temporalio/${name}`);
}

/** Where the worker's bundler finds the library that the workflows import. */
export const workflowLibraryFolders = (): string[] =>
  requireFrom('@temporalio/worker').resolve.paths('@temporalio/workflow') ?? [];

let config: ClientConnectConfig | undefined;

/** From Temporal's usual variables and profile. They are then taken out of the environment, which agents inherit. */
export function connectConfig(address: string): {
  namespace: string;
  options: ClientConnectConfig['connectionOptions'];
} {
  if (!/^([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?$/i.test(address))
    throw new ReadbackError(
      `--temporal takes HOST:PORT, such as localhost:7233, and "${address}" is not that. For TLS, set TEMPORAL_TLS=true.`,
    );
  try {
    config ??= loadLibrary<typeof import('./envconfig.bundle.ts')>('envconfig').loadClientConnectConfig();
  } catch (error) {
    throw new ReadbackError(`Temporal's settings cannot be read: ${messageOf(error)}. Check the TEMPORAL_ variables.`);
  }
  for (const name of Object.keys(process.env)) if (name.startsWith('TEMPORAL_')) delete process.env[name];
  return { namespace: config.namespace ?? 'default', options: { ...config.connectionOptions, address } };
}

export function unreachable(address: string, error: unknown): ReadbackError {
  return new ReadbackError(
    `Temporal at ${address} cannot be used (${messageOf((error as Error).cause ?? error)}). Give its HOST:PORT, and check TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and TEMPORAL_TLS.`,
  );
}
