import { createServer } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { Journal } from '../../src/services/journal/journal.ts';
import { parseSettings } from '../../src/services/settings/schema.ts';
import { tempFolder } from '../support/repo.ts';

export const SECRET = ['Zq8', 'x1Lw0', 'Pv7Tn', 'R4kd'].join('');
export const ALERT = { key: 'news', title: 'The job "news" broke', lines: ['out.json is empty.'] };
const ACKNOWLEDGED = {
  telegram: { body: { ok: true, result: { message_id: 7 } } },
  slack: { body: 'ok' },
  webhook: { status: 204 },
};

/** A loopback service that gives `answers` in turn, and then its acknowledgement. */
export async function service(kind, answers = []) {
  const requests = [];
  const server = createServer(async (request, response) => {
    let text = '';
    for await (const chunk of request.setEncoding('utf8')) text += chunk;
    requests.push({ url: request.url, headers: request.headers, json: JSON.parse(text), at: performance.now() });
    const { status = 200, headers, body = '', delay = 0, hangs } = answers.shift() ?? ACKNOWLEDGED[kind];
    if (hangs) return;
    setTimeout(
      () => response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body)),
      delay,
    );
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  const base = `http://127.0.0.1:${server.address().port}`;
  const env = { BOT: `12345:${SECRET}`, HOOK: `${base}/services/T1/B1/${SECRET}` };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const target = kind === 'telegram' ? { kind, chat: -100, tokenEnv: 'BOT', baseUrl: base } : { kind, urlEnv: 'HOOK' };
  const yaml = JSON.stringify({ notify: { team: target } });
  const journal = new Journal(tempFolder());
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.useRealTimers();
    journal.close();
    server.closeAllConnections();
    server.close();
  });
  return { requests, answers, base, env, yaml, journal, notify: parseSettings(yaml, 'readback.yaml').notify };
}
