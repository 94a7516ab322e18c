import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { messageOf, ReadbackError } from '../core/errors.ts';
import { withJournal } from '../services/location.ts';
import { accessTo } from './access.ts';
import { createApp } from './app.ts';

const HOST = '127.0.0.1';

export interface UiOptions {
  cwd?: string;
  port?: number;
  newToken?: boolean;
}

export interface Served {
  url: string;
  place: string;
  /** The usual port, when something else has it. */
  takenPort?: number;
}

/** Gives the reason when it cannot. */
const listen = (server: Server, port: number): Promise<string | undefined> =>
  once(server.listen(port, HOST), 'listening').then(() => undefined, messageOf);

/** It serves until the process ends. */
export async function serveUi({ cwd, port, newToken = false }: UiOptions): Promise<Served> {
  const { access, place } = await withJournal({ cwd }, (journal, project) => ({
    access: accessTo(journal(), newToken),
    place: project ? basename(project.repository.root) : 'this machine',
  }));
  const server = createServer(getRequestListener(createApp(access, cwd, place).fetch));
  const refusal = await listen(server, port ?? access.port);
  if (refusal && (port !== undefined || (await listen(server, 0))))
    throw new ReadbackError(`Cannot serve the page (${refusal}). Name another port with --port.`);
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}/?token=${access.token()}`;
  return { url, place, takenPort: refusal ? access.port : undefined };
}
