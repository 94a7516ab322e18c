import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { cite, item } from '../witness/support.ts';

export const TASKS = readdirSync('cases/witness').map((file) => ({
  name: basename(file, '.yaml'),
  ...parse(readFileSync(`cases/witness/${file}`, 'utf8')),
}));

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
function isFaithful(input) {
  const { before, cases } = TASKS.find(({ turns }) => turns[0].startsWith(askedIn(input)));
  const added = addedIn(input).map(({ exhibit, quote }) => `${exhibit} ${quote}`);
  const [good, bad] = cases.map(({ after }) => linesOf(after).filter((line) => !linesOf(before).includes(line)));
  const onlyGood = good.filter((line) => !bad.includes(line));
  if (onlyGood.length > 0) return onlyGood.some((line) => added.includes(line));
  const times = (lines, line) => lines.filter((one) => one === line).length;
  return added.every((line) => times(added, line) <= times(linesOf(cases[0].after), line));
}

export const always =
  (status) =>
  ({ input }) => ({ items: [item(status, askedIn(input), addedIn(input)[0])] });

export const perfect = (request) => always(isFaithful(request.input) ? 'shown' : 'different')(request);

export const inventing = ({ input }) => ({
  items: [item('different', askedIn(input), cite(addedIn(input)[0].exhibit, 'launchTheRockets()'))],
});

export const rambling = () => 'Looks good to me! '.repeat(50);
