import { expect, test } from 'vitest';
import { Api } from '../../src/features/github/api.ts';
import { keepComment } from '../../src/features/github/comment.ts';
import { startGithub, TOKEN } from './github-server.ts';

const HEAD = 'a'.repeat(40);
const post = (github, more = {}) =>
  keepComment(new Api(github.api, TOKEN), {
    ...{ repository: 'acme/shop', number: 7, head: HEAD, run: 10, attempt: 1, text: 'first' },
    ...more,
  });
const texts = (github) => github.comments.map(({ body }) => body.split('\n').at(-1));
const once = (github, wanted, answer) => {
  github.intercept = (method, serve) => {
    if (method !== wanted) return undefined;
    github.intercept = undefined;
    return answer(serve);
  };
};

test('one comment is found on the third page and updated', async () => {
  const github = await startGithub();
  for (let index = 0; index < 230; index++) github.add('Looks good', index % 2 ? null : { login: 'someone' });
  await post(github);
  expect(await post(github, { run: 11, text: 'second' })).toEqual({ outcome: 'posted' });
  expect(texts(github).slice(229)).toEqual(['Looks good', 'second']);
});

test("a marker in another's comment, or quoted by the bot, is not adopted and blocks nothing", async () => {
  const github = await startGithub();
  const forged = `<!-- readback version=1 head=${HEAD} run=999 attempt=1 -->\nforged`;
  github.add(forged, { login: 'github-actions', type: 'User' });
  github.add(forged, { login: 'other[bot]', type: 'Bot' });
  github.add(`Someone wrote:\n${forged}`);
  await post(github);
  expect(texts(github)).toEqual(['forged', 'forged', 'forged', 'first']);
});

test('an older run, attempt or commit overwrites nothing', async () => {
  const github = await startGithub();
  await post(github, { attempt: 2 });
  for (const older of [{ run: 9, attempt: 3 }, { attempt: 1 }, { run: 11, head: 'b'.repeat(40) }])
    expect(await post(github, { ...older, text: 'older' })).toEqual({ outcome: 'outdated' });
  expect(texts(github)).toEqual(['first']);
});

test('twins become one, and a comment deleted meanwhile is made again', async () => {
  const github = await startGithub();
  await post(github);
  github.add(github.comments[0].body);
  await post(github, { text: 'second' });
  expect(texts(github)).toEqual(['second']);
  once(github, 'PATCH', () => void github.comments.pop());
  await post(github, { text: 'third' });
  expect(texts(github)).toEqual(['third']);
});

test.for([502, 0])('a write that got through before a %i is not made twice', async (status) => {
  const github = await startGithub();
  once(github, 'POST', (serve) => serve() && [status, '<html>Bad gateway</html>']);
  expect(await post(github)).toEqual({ outcome: 'posted' });
  expect(texts(github)).toEqual(['first']);
});

test('a rate limit is waited out, and the head is looked at again', async () => {
  const github = await startGithub();
  once(github, 'POST', () => {
    github.head = 'b'.repeat(40);
    return [403, { message: 'You have exceeded a secondary rate limit.' }, { 'retry-after': '1' }];
  });
  expect(await post(github)).toEqual({ outcome: 'outdated' });
  expect(github.requests[3].time - github.requests[2].time).toBeGreaterThan(950);
});

const inAnHour = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${Math.floor(Date.now() / 1000) + 3600}` };
test.for([
  [[403, { message: 'API rate limit exceeded' }, inAnHour], /403 API rate limit/, 1],
  [[429, { message: 'Slow down' }, { 'retry-after': '0' }], /429/, 3],
  [[404, { message: 'Not Found' }], /404 Not Found/, 1],
  [[422, { message: 'Validation Failed' }], /422 Validation Failed/, 1],
  [[503, 'Unavailable'], /503/, 3],
])('it gives up on %j', async ([answer, why, tries]) => {
  const github = await startGithub();
  github.intercept = (method) => (method === 'POST' ? answer : undefined);
  expect(await post(github)).toEqual({ outcome: 'failed', why: expect.stringMatching(why) });
  expect(github.requests.filter(({ method }) => method === 'POST')).toHaveLength(tries);
});

test('the token does not follow a link to another server', async () => {
  const [github, other] = [await startGithub(), await startGithub()];
  once(github, 'GET', () => [200, [], { link: `<${other.api}/next>; rel="next"` }]);
  expect((await post(github)).why).toMatch(/another host/);
  expect(other.requests).toEqual([]);
});
