import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { Repo, tempFolder } from '../support/repo.ts';
import { BASIC, startGithub, TOKEN } from './github-server.ts';

export const action = parse(readFileSync('action.yml', 'utf8'));

/** The sandbox hides all of /tmp anyway, so a test of what it hides needs another place. */
function folderInSight() {
  const parent = join(realpathSync('node_modules'), '.cache');
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, 'runner-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Readback's sources, as a runner downloads them. */
export function sourcesIn(folder) {
  for (const name of ['.github', '.npmrc', 'package.json', 'package-lock.json', 'tsconfig.json', 'scripts', 'src'])
    cpSync(name, join(folder, name), { recursive: true });
  return folder;
}

/** A PATH whose `npm ci` notes the registry that npm would use, and links the installed packages in place of a download. */
export function pathWithOfflineInstall() {
  const folder = tempFolder();
  const npm = execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' }).trim();
  const install = `'${npm}' config list >npm-settings; exec ln -s '${realpathSync('node_modules')}' node_modules`;
  const script = `#!/bin/sh\nif [ "$1" = ci ] && [ -f scripts/build.mjs ]; then ${install}; fi\nexec '${npm}' "$@"\n`;
  writeFileSync(join(folder, 'npm'), script, { mode: 0o755 });
  return `${folder}:${process.env.PATH}`;
}

/** The commands that a runner would take from a log, by the rules of its parser. */
export function commandsIn(log) {
  const commands = [];
  let stoppedUntil = '';
  for (const line of log.split(/\r\n?|\n/)) {
    const [, name, properties, text] =
      /^\s*::([\w-]+) ?(.*?)::(.*)$/.exec(line) ?? /##\[([\w-]+) ?(.*?)\](.*)$/.exec(line) ?? [];
    if (stoppedUntil) stoppedUntil = name === stoppedUntil ? '' : stoppedUntil;
    else if (name === 'stop-commands') stoppedUntil = text;
    else if (name) {
      const pairs = properties.split(',').map((pair) => pair.split(/=(.*)/, 2).map(decodeURIComponent));
      commands.push({ name, text: decodeURIComponent(text), ...Object.fromEntries(pairs) });
    }
  }
  return commands;
}

/** Pull request 7, from the branch `work` of `origin` into `main`, and a runner for it. */
export async function pullRequest(origin, body = null) {
  const github = await startGithub(origin);
  github.head = origin.git('rev-parse', 'work');
  const tree = origin.git('merge-tree', '--write-tree', 'main', 'work');
  const merge = origin.git('commit-tree', tree, '-p', 'main', '-p', 'work', '-m', 'Merge');
  origin.git('update-ref', 'refs/pull/7/merge', merge);
  const [temp, workspace] = [folderInSight(), Repo.create()];
  rmSync(workspace.path('.git'), { recursive: true });
  const commits = Number(origin.git('rev-list', '--count', 'main..work'));
  const event = { pull_request: { number: 7, body, commits, head: { sha: github.head } } };
  writeFileSync(join(temp, 'event.json'), JSON.stringify(event));
  const variables = {
    GITHUB_API_URL: github.api,
    GITHUB_SERVER_URL: github.url,
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_RUN_ID: '10',
    GITHUB_RUN_ATTEMPT: '1',
    GITHUB_SHA: merge,
    GITHUB_WORKSPACE: workspace.root,
    GITHUB_OUTPUT: join(temp, 'output'),
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    RUNNER_ENVIRONMENT: 'self-hosted',
    RUNNER_TEMP: temp,
  };

  /** As actions/checkout leaves it: the token is in .git/config up to version 5, and in RUNNER_TEMP from 6. */
  function checkOut(ref, credentials?) {
    workspace.git('init');
    workspace.git('fetch', '--depth=1', `file://${origin.root}`, ref);
    workspace.git('checkout', 'FETCH_HEAD');
    const file = credentials === 'temp' ? join(temp, 'git-credentials.config') : '.git/config';
    if (credentials)
      workspace.git('config', '-f', file, `http.${github.url}/.extraheader`, `AUTHORIZATION: basic ${BASIC}`);
    if (credentials === 'temp') workspace.git('config', `includeIf.gitdir:${workspace.path('.git')}.path`, file);
  }

  /** Runs the steps of action.yml. Without `actionPath`, this checkout's build stands in for the first. */
  async function run({ inputs = {}, env = {}, actionPath } = {}) {
    const context = { 'github.token': TOKEN, 'github.action_path': actionPath ?? resolve('.') };
    for (const [name, input] of Object.entries(action.inputs))
      context[`inputs.${name}`] = inputs[name] ?? input.default;
    context['steps.build.outputs.node'] = process.execPath;
    context['steps.build.outputs.state'] = mkdtempSync(join(temp, 'state-'));
    const expand = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => context[name] ?? '');
    let [code, log] = [0, ''];
    writeFileSync(variables.GITHUB_STEP_SUMMARY, '');
    for (const step of action.runs.steps.slice(actionPath ? 0 : 1)) {
      writeFileSync(variables.GITHUB_OUTPUT, '');
      const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, expand(value)]));
      const result = await workspace.start('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
        cwd: expand(step['working-directory']),
        env: { ...variables, ...env, ...own },
      }).done;
      for (const [, name, value] of readFileSync(variables.GITHUB_OUTPUT, 'utf8').matchAll(/^(\w+)=(.*)$/gm))
        context[`steps.${step.id}.outputs.${name}`] = value;
      [code, log] = [result.code, log + result.stdout + result.stderr];
      if (code !== 0) break;
    }
    const outputs = Object.fromEntries(
      Object.entries(action.outputs).map(([name, { value }]) => [name, expand(value)]),
    );
    const summary = readFileSync(variables.GITHUB_STEP_SUMMARY, 'utf8');
    return { code, log, summary, commands: commandsIn(log), ...outputs };
  }

  return { github, workspace, temp, merge, checkOut, run };
}
