import { singleQuoted } from '../../../../core/shell-quote.ts';
import { traceScript } from '../../../../platform/shell/trace.ts';
import { SHELLS } from '../../../../platform/shell/wrappers.ts';
import { type Account, docker, kubernetes, sshHostName } from '../../measure/accounts.ts';
import type { Variables } from '../../measure/files.ts';
import { ToolArguments } from './arguments.ts';
import { type Call, type Host, lookupOf } from './call.ts';

export const DOCKER_VALUED =
  '--host -H --context --config -f --file -p --project-name --project-directory --profile --env-file';
export const KUBECTL_VALUED =
  '--context --kube-context --kubeconfig --cluster --server -s --namespace -n --user --as --token -c --container -f --filename -k --kustomize -l --selector --field-selector -o --output --grace-period --timeout';
const EXEC_VALUED = `${DOCKER_VALUED} -e --env -u --user -w --workdir --index -v --volume --name --network --entrypoint`;
const SSH_VALUED = '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w';

export function sshAccount(destination: string, env: Variables): Account {
  return { facts: { host: sshHostName(destination.slice(destination.lastIndexOf('@') + 1), env) } };
}

function quoted(words: string[]): string {
  return words.map(singleQuoted).join(' ');
}

function launched(call: Call): { place: Host; script: string; assignments?: string[] } | undefined {
  const { words, env, input = '' } = call;
  const { program } = new ToolArguments(words.slice(0, 1), '');
  if (program === 'sshpass')
    return words.includes('ssh') ? launched({ ...call, words: words.slice(words.indexOf('ssh')) }) : undefined;
  if (program === 'ssh') {
    const [host = '', ...command] = new ToolArguments(words, SSH_VALUED, 1).operands;
    const readsInput = command.every((word) => SHELLS.test(word) || /^(sudo|-\w*|(ba)?sh -s)$/.test(word));
    const place: Host = { name: `on ${host}`, kind: 'host', account: () => sshAccount(host, env) };
    return { place, script: readsInput ? input : command.join(' ') };
  }
  const verb = words.findIndex((word) => /^(exec|run)$/.test(word));
  const isKubernetes = /^(kubectl|oc)$/.test(program);
  if (verb < 0 || !(isKubernetes || /^(docker|podman)(-compose)?$/.test(program))) return undefined;
  const valued = isKubernetes ? KUBECTL_VALUED : EXEC_VALUED;
  const args = new ToolArguments(words, valued, new ToolArguments(words.slice(0, verb), valued).operands.length + 2);
  const [name, ...command] = args.operands.slice(args.operands.indexOf(words[verb] ?? '') + 1);
  const account = (): Account => (isKubernetes ? kubernetes : docker)(lookupOf(call, args));
  const place: Host = { name: `in the ${isKubernetes ? 'pod' : 'container'} ${name}`, kind: 'container', account };
  return { place, script: quoted(command), assignments: args.values('-e --env') };
}

function nested(inner: Host, outer: Host | undefined): Host {
  return outer ? { name: `${inner.name} ${outer.name}`, kind: outer.kind, account: outer.account } : inner;
}

/** The commands that a call runs on another host or in a container. Their files and environment are out of sight. */
export function callsElsewhere(call: Call): Call[] {
  const { place, script = '', assignments = [] } = launched(call) ?? {};
  if (!place) return [];
  const env = Object.fromEntries(
    assignments.map((each) => /^(\w+)=(.*)/.exec(each)?.slice(1) ?? [each, call.env[each]]),
  );
  const [where, launcher] = [nested(place, call.place), call.launcher ?? call];
  return traceScript(script, { cwd: '/~', env }).map((command) => ({
    ...command,
    cwd: undefined,
    folder: command.folder.replace(/^\/~/, '~'),
    input: command.input ?? (script === call.input ? undefined : call.input),
    earlier: [],
    place: where,
    launcher,
  }));
}
