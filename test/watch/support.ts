import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';

const CLOCK = `const shift = Date.parse(process.env.NOW) - Date.now();
globalThis.Date = class extends Date {
  constructor(...given) { super(...(given.length > 0 ? given : [Date.now()])); }
  static now() { return super.now() + shift; }
};`;

export const sh = (script) => ['--', 'sh', '-c', script];
const rulesOf = ({ findings }) => findings.map(({ severity, rule }) => `${severity} ${rule}`);

/** A folder outside any repository, in which jobs run. */
export function jobFolder(files = {}) {
  const top = tempFolder();
  const folder = new Repo(join(top, 'job'), join(top, 'state'));
  mkdirSync(folder.root);
  writeFileSync(join(top, 'clock.cjs'), CLOCK);
  const at = (now) => (now ? { env: { NOW: now, NODE_OPTIONS: `-r ${join(top, 'clock.cjs')}` } } : {});
  return Object.assign(folder.write(files), {
    at,
    /** The JSON result, with the exit code and the findings as "severity rule". `now` sets Readback's clock. */
    async watch(args, now?) {
      const { code, stdout, stderr } = await folder.run(['watch', '--format', 'json', ...args], at(now));
      if (!stdout) throw new Error(`watch printed no result (exit ${code}): ${stderr}`);
      const result = JSON.parse(stdout);
      const findings = result.findings ?? result.jobs.flatMap((job) => job.findings);
      return { ...result, code, findings, rules: rulesOf({ findings }) };
    },
  });
}

/** A webhook on loopback. `got` holds the bodies that it accepted. */
export async function webhook() {
  const hook = { status: 200, got: [], settings: '' };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    if (hook.status === 200) hook.got.push(body);
    response.writeHead(hook.status).end();
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  hook.settings = `notify:\n  hook: { kind: webhook, url: "http://127.0.0.1:${server.address().port}/" }\n`;
  return hook;
}

/** The last line of `claude -p --output-format json`. */
export const claudeResult = (fields) =>
  `${JSON.stringify({ type: 'result', subtype: 'success', session_id: 's', is_error: false, num_turns: 3, result: 'Completed successfully.', permission_denials: [], ...fields })}\n`;
