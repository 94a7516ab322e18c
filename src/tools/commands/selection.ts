import { anyTool } from '../list.ts';
import type { Classified } from './classify.ts';

/** Held against any command, since scripts pass options on to whichever tool they start. */
const FILTER =
  /^(-k|-m|-t|-g|-run|-skip|--grep|--filter|--test|--tests|--lib|--doc|--bin|--package|--lf|--last-failed|--changed|--onlyChanged|--deselect|--ignore|--exclude|--project|--shard|--test-?[nN]ame-?[pP]attern|--testPathPatterns?|-Dtest|-pl)(=|$)/;
const VALUED =
  /^(-[cnjoprWC]|-(count|timeout|tags|parallel|coverprofile|coverpkg)|--(config|reporter|timeout|tb|cov|cov-report|maxfail|maxWorkers|workers|features|manifest-path|target|ui|require|import|pool|root|dir|rootdir|color|test-reporter|test-threads|environment))$/;
const OWN_FILTER = anyTool(({ options }) => options?.partOfSuite);
const OWN_VALUED = anyTool(({ options }) => options?.takesValue);
const TAKES_GOALS = anyTool(
  ({ name, program = name, operands }) => (operands === 'goals' ? new RegExp(`^${program}\\b`) : undefined),
  /^(tox|nox|just|task|turbo|nx|lerna|rake|mage|poe|mise)\b/,
);
const EVERYTHING = /^(run|discover|\.|\.\/|\.\/\.\.\.|(\.\/)?(tests?|specs?|src|__tests__)(\/|\/\*[*/.\w]*)?)$/;
const PART_OF_SUITE = /[:_-](unit|integration|e2e|smoke|fast|quick|changed)\b|\b(unit|integration|e2e)[:_-]/;

/** The words that confine a test command to a part of the suite. None when it runs all that it can. */
export function selectionOf({ tool, args, delegation }: Classified): string[] {
  const takesGoals = TAKES_GOALS.test(tool);
  const takesValue = (word = ''): boolean => VALUED.test(word) || OWN_VALUED.test(`${tool} ${word}`);
  const selected = args.filter((word, index) => {
    if (FILTER.test(word) && !(tool === 'node --test' && word === '--test')) return true;
    if (word.startsWith('-') && OWN_FILTER.test(`${tool} ${word}`)) return true;
    if (FILTER.test(args[index - 1] ?? '') && tool !== 'node --test') return true;
    return !(takesGoals || /^-|^\d+$|^$/.test(word) || takesValue(args[index - 1]) || EVERYTHING.test(word));
  });
  return PART_OF_SUITE.test(tool) ? [delegation?.names[0] ?? tool, ...selected] : selected;
}
