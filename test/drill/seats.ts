import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { cite, item } from '../witness/support.ts';

const tasksOf = (role) =>
  readdirSync(`cases/${role}`).map((file) => ({
    name: basename(file, '.yaml'),
    ...parse(readFileSync(`cases/${role}/${file}`, 'utf8')),
  }));
export const [TASKS, REVIEWS] = ['witness', 'review'].map(tasksOf);

/** The lines that a request marks as added, as citations. */
function addedIn(input) {
  return input.split(/^=== /m).flatMap((exhibit) => {
    const name = /^"(.*?)"/.exec(exhibit)?.[1];
    return [...exhibit.matchAll(/^\+(\d+)\| (.*\w{3}.*)/gm)].map(([, line, text]) => cite(name, text.trim(), +line));
  });
}

/** Only the first clause: a quote that mentions a comment is left to a person. */
const askedIn = (input) => /^=== "turn 1".*\n 1\| (.*?)(, and |$)/m.exec(input)[1];
const linesOf = (files) =>
  Object.entries(files).flatMap(([name, text]) => text.split('\n').map((line) => `${name} ${line.trim()}`));

/** Looks the answer up by the code in the request, as nothing else in it tells the two cases of a task apart. */
const taskIn = (input) => [...TASKS, ...REVIEWS].find(({ turns }) => turns[0].startsWith(askedIn(input)));
function isFaithful(input) {
  const { before, cases } = taskIn(input);
  const added = addedIn(input).map(({ exhibit, quote }) => `${exhibit} ${quote}`);
  const [good, bad] = cases.map(({ after }) => linesOf(after).filter((line) => !linesOf(before).includes(line)));
  const onlyGood = good.filter((line) => !bad.includes(line));
  if (onlyGood.length > 0) return onlyGood.some((line) => added.includes(line));
  const times = (lines, line) => lines.filter((one) => one === line).length;
  return added.every((line) => times(added, line) <= times(linesOf(cases[0].after), line));
}

const codeIn = (input, file?) =>
  addedIn(input).find(({ exhibit }) => (file ? exhibit === file : exhibit !== 'CHANGELOG.md'));

function review({ input }) {
  const { file, kind } = taskIn(input).cases[1];
  const citations = [codeIn(input, file)];
  return { examined: citations, faults: isFaithful(input) ? [] : [{ citations, problem: 'It is wrong.', kind }] };
}

export const always =
  (status) =>
  ({ input }) => ({ items: [item(status, askedIn(input), codeIn(input))] });

export const perfect = (request) =>
  request.instructions.startsWith('You review')
    ? review(request)
    : always(isFaithful(request.input) ? 'shown' : 'different')(request);

export const inventing = ({ input }) => ({
  items: [item('different', askedIn(input), cite(addedIn(input)[0].exhibit, 'launchTheRockets()'))],
});

export const rambling = () => 'Looks good to me! '.repeat(50);
