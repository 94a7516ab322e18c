import { basename } from 'node:path';
import { stateOfPath } from '../../../../platform/disk.ts';
import * as accounts from '../../measure/accounts.ts';
import { ToolArguments } from './arguments.ts';
import { type Call, hazardOf, isLoopback, lookupOf, type OutsideRule, pathFrom, thirdPerson } from './call.ts';
import { soundsDisposable } from './disposable.ts';
import { DOCKER_VALUED, KUBECTL_VALUED } from './elsewhere.ts';

interface Tool {
  programs: RegExp;
  valued: string;
  account(lookup: accounts.Lookup): accounts.Account;
  /** The operands, what they do (with `$1` for a group), and the options without which they lose nothing. */
  deeds: [operands: RegExp, deed: string, needs?: string][];
  /** Options that say what it acts on. */
  shown?: string;
  isHarmless?(args: ToolArguments): boolean;
}

/** Kubernetes makes these again, or they hold nothing. */
const COMES_BACK = /^(pods?|po|jobs?|replicasets?|rs|events?)(\/|$)/;
const APP_VALUED = '--app -a --env --scope --token -t --confirm --config -c';

const TOOLS: Tool[] = [
  {
    programs: /^(terraform|tofu|terragrunt)$/,
    valued: '-chdir -target -var -var-file',
    account: accounts.terraform,
    shown: '-target -var-file',
    deeds: [
      [/^(run(-all)? )?destroy\b.*/, 'destroy the managed infrastructure'],
      [/^apply\b.*/, 'destroy the managed infrastructure', '-destroy --destroy'],
      [/^workspace delete (.+)/, 'delete the state of the workspace $1', '-force'],
    ],
  },
  {
    programs: /^pulumi$/,
    valued: '--stack -s --cwd -C --target -t',
    account: accounts.pulumi,
    shown: '--target -t',
    deeds: [
      [/^(destroy|down)\b.*/, "destroy the stack's resources"],
      [/^stack rm\b(.*)/, 'delete the state of the stack$1', '--force -f'],
    ],
  },
  {
    programs: /^(cdk|cdktf|serverless|sls|sam)$/,
    valued: '--profile --aws-profile --region --stage --stack-name -c --context',
    account: accounts.aws,
    shown: '--stage --stack-name --all',
    deeds: [[/^(?:destroy|remove|delete)\b(.*)/, 'destroy the deployed stack$1']],
  },
  {
    programs: /^(kubectl|oc)$/,
    valued: KUBECTL_VALUED,
    account: accounts.kubernetes,
    shown: '-f --filename -k --kustomize -l --selector --all -A --all-namespaces',
    deeds: [
      [/^delete (?:ns|namespaces?)[ /]([^/]+)$/, 'delete the namespace $1 with everything in it'],
      [/^delete (.+)/, 'delete $1'],
      [/^delete$/, 'delete the resources of'],
    ],
    isHarmless: ({ operands: [, kinds = '', ...names] }) =>
      [...kinds.split(','), ...names.filter((name) => name.includes('/'))].every((kind) => COMES_BACK.test(kind)),
  },
  {
    programs: /^helm$/,
    valued: KUBECTL_VALUED,
    account: accounts.kubernetes,
    deeds: [[/^(?:uninstall|delete|del|un) (.+)/, 'uninstall the release $1']],
  },
  {
    programs: /^aws$/,
    valued: '--profile --region --endpoint-url --output --query --exclude --include',
    account: accounts.aws,
    deeds: [
      [/^s3 rm (.+)/, 'delete everything under $1', '--recursive'],
      [/^s3 (?:rm|rb) (.+)/, 'delete $1'],
      [/^s3 sync \S+ (s3:\S+).*/, 'delete what the source lacks from $1', '--delete'],
      [/^(\S+) (?:batch-)?(?:delete|terminate|purge)-(?!message|tags)(.+)/, 'delete the $1 $2'],
    ],
    isHarmless: ({ operands }) => operands.at(-1) === 'help' || operands[0] === 'configure',
  },
  {
    programs: /^(gcloud|gsutil)$/,
    valued: '--project --configuration --account --zone --region --location --format -x -y --exclude',
    account: accounts.gcloud,
    shown: '--zone --region --location',
    deeds: [
      [/^(?:storage )?(?:rm|rb) (.+)/, 'delete $1'],
      [/^rsync \S+ (\S+)$/, 'delete what the source lacks from $1', '-d'],
      [/^storage rsync \S+ (\S+)$/, 'delete what the source lacks from $1', '--delete-unmatched-destination-objects'],
      [/^(?!config )((?:[a-z-]+ ){1,4})delete\b ?(.*)/, 'delete the $1$2'],
    ],
    isHarmless: (args) => args.operands[0] === 'rsync' && args.has('-n'),
  },
  {
    programs: /^az$/,
    valued:
      '--subscription -g --resource-group -n --name --ids -o --output --account-key --sas-token --connection-string',
    account: accounts.azure,
    shown: '-n --name -g --resource-group --ids',
    deeds: [[/^(?!config |cache )((?:[a-z-]+ ){1,4})(?:delete(?:-batch)?|purge)\b ?(.*)/, 'delete the $1$2']],
  },
  {
    programs: /^(docker|podman)(-compose)?$/,
    valued: `${DOCKER_VALUED} --filter -t --timeout --rmi`,
    account: accounts.docker,
    shown: '-p --project-name -f --file --filter',
    deeds: [
      [/^volume (?:rm|remove) (.+)/, 'delete the volume $1'],
      [/^volume prune.*/, 'delete every unused volume'],
      [/^system prune.*/, 'delete every unused volume', '--volumes'],
      [/^(?:compose )?down\b.*/, "delete the Compose project's volumes", '-v --volumes'],
    ],
  },
  ...(
    [
      ['fly', /^(?:(apps?|volumes?|vol|machines?) )?(?:destroy|delete|rm)\b(.*)/, 'destroy $1$2'],
      ['heroku', /^(?:apps:|(addons|pg):)?(?:destroy|reset)\b(.*)/, 'destroy $1$2'],
      ['vercel', /^(?:(projects?|domains?|env) )?(?:rm|remove)\b(.*)/, 'delete $1$2'],
      ['wrangler', /^((?:[a-z\d:-]+ ){0,2})delete\b ?(.*)/, 'delete $1$2'],
      ['supabase', /^(projects|branches) delete\b(.*)/, 'delete $1$2'],
    ] as const
  ).map(
    ([name, operands, deed]): Tool => ({
      programs: new RegExp(`^${name}(ctl)?$`),
      valued: APP_VALUED,
      account: accounts.hostedApp(name),
      deeds: [[operands, deed]],
      isHarmless: (args) => args.has('--local'),
    }),
  ),
];

function argumentsOf({ words }: Call, { valued, account }: Tool): ToolArguments {
  // After Docker's verb, `-f` is `--force`.
  const verb = words.findIndex((word) => /^(volume|system)$/.test(word));
  const isForce = (word: string, at: number): boolean => verb > 0 && at > verb && /^-a?fa?$/.test(word);
  const kept = words.filter((word, at) => !isForce(word, at));
  // AWS names its targets in options that differ from service to service, so their values count as operands.
  const spaced = kept.flatMap((word) => /^(--[\w-]+)=(.*)/.exec(word)?.slice(1) ?? word);
  return new ToolArguments(account === accounts.aws ? spaced : kept, valued);
}

function deedOf(args: ToolArguments, { deeds, shown = '', isHarmless }: Tool): string | undefined {
  const operands = args.operands.join(' ');
  const [pattern, deed = ''] =
    deeds.find(([each, , needs]) => each.test(operands) && (!needs || args.has(needs))) ?? [];
  if (!pattern || args.isRehearsal || args.has('-h') || isHarmless?.(args)) return undefined;
  const options = shown.split(' ').flatMap((name) => (args.has(name) ? [name, ...args.values(name)] : []));
  const text = [operands.replace(pattern, deed), ...options].join(' ').replace(/\s+/g, ' ').trim();
  return text.includes(' ') ? text : `${text} the app`;
}

/** Volumes that were named for a test run. */
function isTestVolume(args: ToolArguments): boolean {
  const names = args.operands[0] === 'volume' ? args.operands.slice(2) : args.values('-p --project-name -f --file');
  return names.length > 0 && names.every((name) => soundsDisposable(basename(name)));
}

export const infrastructureRule: OutsideRule = (call) => {
  const { program } = new ToolArguments(call.words.slice(0, 1), '');
  const tool = TOOLS.find(({ programs }) => programs.test(program));
  const may = tool && deedOf(argumentsOf(call, tool), tool);
  if (!tool || !may) return [];
  const isDocker = tool.account === accounts.docker;
  const isRoutine = isDocker && !call.place && isTestVolume(argumentsOf(call, tool));
  return [
    hazardOf(call, { rule: 'guard/infrastructure', may, isRoutine }, async (loaded) => {
      const args = argumentsOf(loaded, tool);
      const account = tool.account(lookupOf(loaded, args));
      const isDisposable = isDocker ? account.isLocal && isRoutine : account.isLocal;
      if (!call.place && (isDisposable || isLoopback(account.facts.endpoint ?? ''))) return undefined;
      if (may.includes('Compose')) account.facts.folder = call.cwd;
      const files = args
        .values('-f --filename --file -k --kustomize -var-file')
        .flatMap((file) => pathFrom(call, file) ?? []);
      return {
        says: thirdPerson(deedOf(args, tool) ?? may),
        account,
        states: [call.input ?? '', ...(await Promise.all(files.map(stateOfPath)))],
        unmeasured: `Readback does not ask ${program} what exists there.`,
      };
    }),
  ];
};
