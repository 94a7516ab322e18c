import { spawnSync } from 'node:child_process';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const TOKEN = `ghs_${'t0Ken'.repeat(7)}x`;
const BOT = { login: 'github-actions[bot]', type: 'Bot' };
export const BASIC = Buffer.from(`x-access-token:${TOKEN}`).toString('base64');

function serveGit(origin, request, url, body, response) {
  const given = request.headersDistinct.authorization ?? [];
  if (given.length > 1) return response.writeHead(400).end('Duplicate header: "Authorization"');
  if (given[0] !== `basic ${BASIC}`) return response.writeHead(401).end();
  const { stdout: output } = spawnSync('git', ['http-backend'], {
    input: body,
    env: {
      PATH: process.env.PATH,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROJECT_ROOT: origin.root,
      GIT_PROTOCOL: request.headers['git-protocol'],
      PATH_INFO: url.pathname.replace('/acme/shop', '/.git'),
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    },
  });
  const end = output.indexOf('\r\n\r\n');
  const headers = output.toString('latin1', 0, end).split('\r\n');
  response.writeHead(200, Object.fromEntries(headers.map((line) => line.split(': ')))).end(output.subarray(end + 4));
}

function serveApi(github, method, url, json) {
  const { comments } = github;
  const path = url.pathname.replace(/^\/api\/v3\/(repos\/acme\/shop|repositories\/1)/, '');
  if (method === 'GET' && path === '/pulls/7') return [200, { head: { sha: github.head } }];
  if (method === 'GET' && path === '/issues/7/comments') {
    const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
    const page = Number(url.searchParams.get('page') ?? 1);
    const last = Math.ceil(comments.length / size);
    const link = (to, rel) =>
      `<${github.api}/repositories/1/issues/7/comments?per_page=${size}&page=${to}>; rel="${rel}"`;
    const links = [page > 1 && link(page - 1, 'prev'), page < last && [link(page + 1, 'next'), link(last, 'last')]];
    return [200, comments.slice((page - 1) * size, page * size), { link: links.flat().filter(Boolean).join(', ') }];
  }
  if (github.isReadOnly) return [403, { message: 'Resource not accessible by integration' }];
  if (json?.body.length > 65_536) return [422, { message: 'Validation Failed' }];
  if (method === 'POST' && path === '/issues/7/comments') return [201, github.add(json.body)];
  const comment = comments.find(({ id }) => path === `/issues/comments/${id}`);
  if (comment && method === 'PATCH') return [200, Object.assign(comment, json)];
  if (comment && method === 'DELETE') return [204, void comments.splice(comments.indexOf(comment), 1)];
  return [404, { message: 'Not Found' }];
}

/**
 * GitHub on loopback: pull request 7 of acme/shop, and git over HTTP from `origin`. `intercept(method, serve)` may
 * answer in its place with [status, body, headers].
 */
export async function startGithub(origin?) {
  let lastId = 0;
  const github = {
    head: 'a'.repeat(40),
    comments: [],
    requests: [],
    add: (body, user = BOT) => github.comments[github.comments.push({ id: ++lastId, body, user }) - 1],
  };
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const [url, body] = [new URL(request.url, github.url), await buffer(request)];
    if (url.pathname.startsWith('/acme/shop/')) return serveGit(origin, request, url, body, response);
    github.requests.push({ method, time: Date.now() });
    const serve = () =>
      headers.authorization === `Bearer ${TOKEN}`
        ? serveApi(github, method, url, body.length > 0 ? JSON.parse(body) : undefined)
        : [401, { message: 'Bad credentials' }];
    const [status, answer, more] = github.intercept?.(method, serve) ?? serve();
    if (status === 0) return request.socket.destroy();
    response.writeHead(status, more).end(typeof answer === 'string' ? answer : JSON.stringify(answer));
  });
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  onTestFinished(() => void server.close().closeAllConnections());
  github.url = `http://127.0.0.1:${server.address().port}`;
  github.api = `${github.url}/api/v3`;
  return github;
}
