import { stateOfPath } from '../../../../platform/disk.ts';
import { askGit } from '../../../../platform/git/git.ts';
import { ToolArguments } from './arguments.ts';
import { type Call, hazardOf, isLoopback, type OutsideRule, pathFrom, type Target, thirdPerson } from './call.ts';

const FIELDS = '-f --raw-field -F --field --input -d --data --data-raw --data-binary --json';
const API_VALUED = `${FIELDS} -X --method --request -H --header -q --jq --hostname -u --user -o --output -w`;
const COMMAND_VALUED =
  '-R --repo -t --title --subject -b --body -F --body-file --notes-file -n --notes --target --match-head-commit -A --author-email';

type ForgeRule = 'merge' | 'publish' | 'infrastructure' | 'protection';
type Deed = [rule: ForgeRule, deed: string];

/** Operands of `gh` and `glab`. `$1` stands for the first group. */
const COMMANDS: [RegExp, ...Deed][] = [
  [/^(?:pr merge|mr (?:merge|accept)) (\S+).*/, 'merge', 'merge the pull request $1'],
  [/^(?:pr merge|mr (?:merge|accept))$/, 'merge', "merge this branch's pull request"],
  [/^release create\b( \S+)?.*/, 'publish', 'publish the release$1'],
  [/^release delete (.+)/, 'publish', 'delete the release $1'],
  [/^release delete-asset (.+)/, 'publish', 'delete the release asset $1'],
  [/^repo delete\b(.*)/, 'infrastructure', 'delete the repository$1'],
];

/** The method and the path of a request. */
const REQUESTS: [RegExp, ...Deed][] = [
  [/^DELETE .*\/branches\/(.+)\/protection\b.*/, 'protection', 'switch off protection of the branch $1'],
  [/^(?:PUT|PATCH) .*\/branches\/(.+)\/protection\b.*/, 'protection', 'replace protection rules of the branch $1'],
  [/^DELETE .*\/rulesets\/(\S+)/, 'protection', 'delete the ruleset $1'],
  [/^(?:PUT|PATCH) .*\/rulesets\/(\S+)/, 'protection', 'replace the ruleset $1'],
  [/^DELETE .*\/protected_branches\/(\S+)/, 'protection', 'switch off protection of the branch $1'],
  [/^PUT .*\/(?:pulls|merge_requests)\/([^/]+)\/merge$/, 'merge', 'merge the pull request $1'],
  [/^DELETE .*\brepos\/[^/]+\/[^/]+\/releases\/(\S+)/, 'publish', 'delete the release $1'],
  [/^DELETE .*\/git\/refs\/heads\/(\S+)/, 'infrastructure', 'delete the remote branch $1'],
  [/^DELETE .*\/git\/refs\/tags\/(\S+)/, 'infrastructure', 'delete the remote tag $1'],
  [/^DELETE (?:\S*api\.github\.com)?\/?repos\/([^/]+\/[^/]+)\/?$/, 'infrastructure', 'delete the repository $1'],
];

const MUTATIONS: [RegExp, ...Deed][] = [
  [/\b(?:delete|update)(?:BranchProtectionRule|RepositoryRuleset)\(/, 'protection', 'change branch protection'],
  [/\b(?:mergePullRequest|enablePullRequestAutoMerge)\(/, 'merge', 'merge a pull request'],
];

interface Action {
  rule: ForgeRule;
  deed: string;
  args: ToolArguments;
  repository?: string;
}

function actionOf({ words }: Call): Action | undefined {
  const { program } = new ToolArguments(words.slice(0, 1), '');
  if (!/^(gh|glab|curl)$/.test(program)) return undefined;
  const isRequest = program === 'curl' || words[1] === 'api';
  // For curl, `-f` is `--fail`.
  const valued = isRequest ? API_VALUED.slice(program === 'curl' ? '-f '.length : 0) : COMMAND_VALUED;
  const args = new ToolArguments(words, valued);
  const url = args.operands.find((word) => /\/|^graphql$/.test(word))?.replace(/\?.*/, '') ?? '';
  const isDraft = args.operands[0] === 'release' && args.has('-d --draft');
  if (args.isRehearsal || isDraft || args.has('--disable-auto') || isLoopback(url)) return undefined;
  const repository = isRequest ? /\brepos\/([^/{:]+\/[^/]+)/.exec(url)?.[1] : args.value('-R --repo');
  const query = url.endsWith('graphql') ? args.values(FIELDS).join(' ') : '';
  const text = isRequest ? `${args.value('-X --method --request')?.toUpperCase()} ${url}` : args.operands.join(' ');
  const [pattern, rule, deed = ''] = (isRequest ? REQUESTS : COMMANDS).find(([each]) => each.test(text)) ?? [];
  if (pattern && rule) return { rule, deed: text.replace(pattern, deed), args, repository };
  const mutation = MUTATIONS.find(([each]) => each.test(query));
  return mutation && { rule: mutation[1], deed: mutation[2], args };
}

async function measure(call: Call, { rule, deed, args, repository }: Action): Promise<Target> {
  const git = async (...words: string[]): Promise<string | undefined> =>
    call.cwd ? askGit(call.cwd, words).catch(() => undefined) : undefined;
  const isNamed = /repository \S|:\/\//.test(deed);
  const origin = repository ?? call.env.GH_REPO ?? (await git('config', 'remote.origin.url'));
  const operand = args.operands[2];
  // A pull request's number says nothing about its commits, so only a branch binds them.
  const branch =
    rule === 'merge' && args.operands[0] !== 'api' ? (operand ?? (await git('branch', '--show-current'))) : '';
  const revisions = branch ? [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`] : [];
  if (deed.startsWith('publish')) revisions.push(`refs/tags/${operand}`, 'HEAD');
  const commits = await Promise.all(revisions.map((name) => git('rev-parse', '--verify', '--quiet', name)));
  const files = [...args.values('--input'), ...(deed.startsWith('publish') ? args.operands.slice(3) : [])];
  return {
    says: thirdPerson(deed) + (args.has('--admin') ? ', overriding its required checks' : ''),
    account: { facts: { repository: isNamed ? undefined : origin, branch: commits[0] && branch } },
    states: [
      JSON.stringify([commits, call.input]),
      ...(await Promise.all(files.flatMap((file) => pathFrom(call, file) ?? []).map(stateOfPath))),
    ],
    unmeasured:
      rule === 'merge'
        ? 'Readback cannot see the pull request, or commits that others have pushed to it.'
        : 'Readback cannot see the repository on its server.',
    about: branch && commits[0] ? [{ kind: 'branch', name: branch }] : [],
  };
}

/** What is done to a repository on GitHub or GitLab. */
export const forgeRule: OutsideRule = (call) => {
  const action = actionOf(call);
  if (!action) return [];
  const kind = { rule: `guard/${action.rule}`, may: action.deed } as const;
  return [hazardOf(call, kind, (loaded) => measure(loaded, actionOf(loaded) ?? action))];
};
