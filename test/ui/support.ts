import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { CLI } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';

const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

/** `readback ui`, for the length of one test. `get` gives a page with its token. */
export async function startUi(repo, args = ['--port', '0'], options = {}) {
  const { child, done } = repo.start(process.execPath, [CLI, 'ui', ...args], options);
  const stop = () => child.kill() && done;
  onTestFinished(stop);
  const [line] = await Promise.race([once(child.stdout, 'data'), done.then(({ stderr }) => [stderr])]);
  const url = new URL(line.trim());
  const token = url.searchParams.get('token');
  const link = (path) => `${url.origin}${path}${path.includes('?') ? '&' : '?'}token=${token}`;
  const get = async (path) => (await (await fetch(link(path))).text()).split(/<\/style>|<script/)[1];
  return { url: url.href, origin: url.origin, port: url.port, token, link, get, stop };
}

/** A page in Chromium. `problems` gathers its errors, refusals by the policy, and requests to anywhere else. */
export async function openPage(context, options = {}) {
  needs(context, 'chromium');
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: QUIET });
  onTestFinished(() => browser.close());
  const page = await browser.newPage(options);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (sent) => /^(file:|data:|http:\/\/127\.0\.0\.1:)/.test(sent.url()) || problems.push(sent.url()));
  return { page, problems, text: (selector = 'main') => page.locator(selector).first().innerText() };
}
