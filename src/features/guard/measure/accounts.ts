import { createHash } from 'node:crypto';
import { delimiter, join, resolve } from 'node:path';
import { type Value, valueAt } from '../../../tools/manifests/syntax/value.ts';
import { findUp, inHome, parseConfig, readConfig, readText, textAt, type Variables } from './files.ts';

/** The cluster, account or project that a tool would act on. */
export interface Account {
  /** What to show, such as `{ context: 'prod' }`. */
  facts: Record<string, string | undefined>;
  /** What else tells it from another. It may be secret. */
  identity?: (string | undefined)[];
  isLocal?: boolean;
}

/** What a tool would go by. */
export interface Lookup {
  cwd?: string;
  env: Variables;
  /** The value of any of these options. */
  option(names: string): string | undefined;
  /** What the last earlier command that matches chose, as the expression's first group. */
  chosen(command: RegExp): string | undefined;
}

const at = (folder: string | undefined, ...path: string[]): string | undefined => folder && resolve(folder, ...path);

export function kubernetes({ cwd = '/', env, option, chosen }: Lookup): Account {
  const files = (option('--kubeconfig') ?? env.KUBECONFIG ?? inHome(env, '.kube/config') ?? '').split(delimiter);
  const configs = files.map((file) => readConfig(resolve(cwd, file), 'yaml'));
  const named = (list: string, name: string | undefined): Value | undefined =>
    configs.flatMap((config) => valueAt(config, list)?.items ?? []).find((item) => textAt(item, 'name') === name);
  const context =
    option('--context --kube-context') ??
    chosen(/^(?:kubectl config use(?:-context)?|kubectx) (\S+)/) ??
    configs.map((config) => textAt(config, 'current-context')).find(Boolean);
  const entry = valueAt(named('contexts', context), 'context');
  const cluster = named('clusters', option('--cluster') ?? textAt(entry, 'cluster'));
  const server = option('--server -s') ?? textAt(cluster, 'cluster', 'server');
  const namespace =
    option('--namespace -n') ??
    chosen(/^(?:kubens |kubectl config set-context .*--namespace[= ])(\S+)/) ??
    textAt(entry, 'namespace');
  // A loopback address alone may be a tunnel, so the context must also be one that a local tool names.
  const isLocal =
    /^(kind-|k3d-|(minikube|docker-desktop|rancher-desktop|orbstack|colima)$)/.test(context ?? '') &&
    /\/\/(127\.|localhost|0\.0\.0\.0|192\.168\.|kubernetes\.docker\.internal)/.test(server ?? '');
  return { facts: { context, namespace, server }, isLocal };
}

export function docker({ cwd, env, option, chosen }: Lookup): Account {
  const config = readConfig(at(env.DOCKER_CONFIG ?? inHome(env, '.docker'), 'config.json'), 'json');
  const host = option('--host -H') ?? env.DOCKER_HOST;
  const context =
    option('--context') ??
    env.DOCKER_CONTEXT ??
    chosen(/^docker context use (\S+)/) ??
    textAt(config, 'currentContext');
  const isLocal = host
    ? host.startsWith('unix:')
    : /^(default|desktop-linux|colima|orbstack|rancher-desktop|rootless)$/.test(context ?? 'default');
  return { facts: isLocal ? {} : host ? { host } : { context }, identity: [cwd, env.COMPOSE_PROJECT_NAME], isLocal };
}

export function aws({ env, option }: Lookup): Account {
  const profile = option('--profile --aws-profile') ?? env.AWS_PROFILE ?? 'default';
  const config = readConfig(env.AWS_CONFIG_FILE ?? inHome(env, '.aws/config'), 'ini');
  const keys = readConfig(env.AWS_SHARED_CREDENTIALS_FILE ?? inHome(env, '.aws/credentials'), 'ini');
  const setting = (key: string): string | undefined =>
    textAt(config, `profile ${profile}`, key) ?? textAt(config, profile, key);
  return {
    facts: {
      'AWS profile': env.AWS_ACCESS_KEY_ID && !option('--profile') ? 'from AWS_ACCESS_KEY_ID' : profile,
      account: setting('sso_account_id') ?? setting('role_arn')?.split(':')[4],
      region: option('--region') ?? env.AWS_REGION ?? env.AWS_DEFAULT_REGION ?? setting('region'),
      endpoint: option('--endpoint-url') ?? env.AWS_ENDPOINT_URL ?? setting('endpoint_url'),
    },
    identity: [env.AWS_ACCESS_KEY_ID, textAt(keys, profile, 'aws_access_key_id')],
  };
}

export function gcloud({ env, option, chosen }: Lookup): Account {
  const folder = env.CLOUDSDK_CONFIG ?? inHome(env, '.config/gcloud');
  const name =
    option('--configuration') ??
    env.CLOUDSDK_ACTIVE_CONFIG_NAME ??
    chosen(/^gcloud config configurations activate (\S+)/) ??
    readText(at(folder, 'active_config'))?.trim();
  const config = readConfig(at(folder, 'configurations', `config_${name ?? 'default'}`), 'ini');
  const project =
    option('--project') ??
    env.CLOUDSDK_CORE_PROJECT ??
    chosen(/^gcloud config set project (\S+)/) ??
    textAt(config, 'core', 'project');
  return { facts: { project }, identity: [textAt(config, 'core', 'account')] };
}

export function azure({ env, option, chosen }: Lookup): Account {
  const profile = readText(at(env.AZURE_CONFIG_DIR ?? inHome(env, '.azure'), 'azureProfile.json'));
  const subscriptions = valueAt(parseConfig(profile?.trim(), 'json'), 'subscriptions')?.items;
  const usual = subscriptions?.find((item) => textAt(item, 'isDefault') === 'true');
  const subscription = option('--subscription') ?? chosen(/^az account set \S+[= ](.+)/) ?? textAt(usual, 'name');
  return { facts: { subscription }, identity: [textAt(usual, 'id')] };
}

export function terraform({ cwd, env, option, chosen }: Lookup): Account {
  const folder = at(cwd, option('-chdir') ?? '.');
  const data = at(folder, env.TF_DATA_DIR ?? '.terraform');
  const workspace =
    env.TF_WORKSPACE ??
    chosen(/^(?:terraform|tofu) .*workspace (?:select|new) (?:-\S+ )*(\S+)/) ??
    readText(at(data, 'environment'))?.trim() ??
    'default';
  const backend = readText(at(data, 'terraform.tfstate'));
  const state = at(folder, workspace === 'default' ? '' : join('terraform.tfstate.d', workspace), 'terraform.tfstate');
  return {
    facts: { workspace, backend: textAt(parseConfig(backend, 'json'), 'backend', 'type'), folder },
    identity: [backend, readText(state), env.AWS_PROFILE, env.AWS_ACCESS_KEY_ID],
  };
}

export function pulumi({ cwd, env, option, chosen }: Lookup): Account {
  const file = findUp(at(cwd, option('--cwd -C') ?? '.'), 'Pulumi.yaml');
  const project = textAt(readConfig(file, 'yaml'), 'name');
  const id = createHash('sha1')
    .update(file ?? '')
    .digest('hex');
  const selected = at(env.PULUMI_HOME ?? inHome(env, '.pulumi'), 'workspaces', `${project}-${id}-workspace.json`);
  const stack =
    option('--stack -s') ??
    env.PULUMI_STACK ??
    chosen(/^pulumi stack select (\S+)/) ??
    textAt(readConfig(selected, 'json'), 'stack');
  return { facts: { project, stack }, identity: [env.PULUMI_BACKEND_URL] };
}

/** Fly, Heroku, Vercel, Cloudflare and Supabase, whose commands name an app or take it from the project's files. */
export function hostedApp(platform: string): (lookup: Lookup) => Account {
  return ({ cwd, env, option }) => {
    const from = (name: string, key: string): string | undefined =>
      textAt(readConfig(findUp(cwd, name), name.endsWith('.toml') ? 'toml' : 'json'), key);
    const apps: Record<string, () => string | undefined> = {
      fly: () => env.FLY_APP ?? from('fly.toml', 'app'),
      heroku: () =>
        env.HEROKU_APP ?? /git\.heroku\.com\/([\w-]+)/.exec(readText(findUp(cwd, '.git/config')) ?? '')?.[1],
      vercel: () => from('.vercel/project.json', 'projectName') ?? from('.vercel/project.json', 'projectId'),
      wrangler: () => from('wrangler.toml', 'name') ?? from('wrangler.jsonc', 'name') ?? from('wrangler.json', 'name'),
      supabase: () => readText(findUp(cwd, 'supabase/.temp/project-ref'))?.trim(),
    };
    return {
      facts: { app: option('--app -a') ?? apps[platform]?.(), environment: option('--env'), team: option('--scope') },
      identity: [env.CLOUDFLARE_ACCOUNT_ID, env.VERCEL_ORG_ID],
    };
  };
}

/** The machine behind a name in `~/.ssh/config`. */
export function sshHostName(alias: string, env: Variables): string | undefined {
  const blocks = (readText(inHome(env, '.ssh/config')) ?? '').split(/^[ \t]*Host[ \t]+/im).slice(1);
  const block = blocks.find((each) => each.split('\n')[0]?.trim().split(/\s+/).includes(alias));
  return /^[ \t]*HostName[ \t=]+(\S+)/im.exec(block ?? '')?.[1];
}
