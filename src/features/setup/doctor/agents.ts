import { TIMEOUT_SECONDS } from '../../../agents/hook-events.ts';
import type { AgentSetup, InstalledHook, Obstacle, Permission } from '../../../agents/setup/agent.ts';
import { missingPathIn, selfTestFailure, writtenCommands } from '../../../agents/setup/hook-command.ts';
import { hasFatalMark, isAsInstalled } from '../../../agents/setup/hook-file.ts';
import { isPresent } from '../../../agents/setup/index.ts';
import { readText } from '../../../agents/setup/text-file.ts';
import { type Activity, readActivity } from '../../../services/conversations/hook-activity.ts';
import { readInstallation } from './installation.ts';

/** A `problem` keeps installed hooks from working. A `note` may be as the person wants it, or lie in the past. */
interface Remark extends Obstacle {
  level: 'problem' | 'note';
}

export interface AgentHealth {
  id: string;
  title: string;
  found: boolean;
  hooks: 'installed' | 'incomplete' | 'absent' | 'unknown';
  files: string[];
  trust: Permission['trust'];
  switchedOff: boolean;
  command: 'works' | 'fails' | 'unknown';
  lastFired: Activity['fired'] | null;
  lastFault: Activity['fault'] | null;
  killedStop: string | null;
  remarks: Remark[];
}

const FAULT_IS_NEWS_MS = 7 * 24 * 3600 * 1000;

const remarksOf = (level: Remark['level'], ...obstacles: (Obstacle | undefined | false)[]): Remark[] =>
  obstacles.flatMap((obstacle) => (obstacle ? { level, ...obstacle } : []));

const initFor = (agent: AgentSetup, file?: string): string =>
  `\`readback init --agent ${agent.id}${file === agent.userFile() ? ' --user' : ''}\``;

/** A repository can put any command into its settings, so only those that `init` would write are run. */
function tryCommand(agent: AgentSetup, { command, file }: InstalledHook): Remark[] {
  const isKnown = writtenCommands(agent.id).includes(command);
  const missing = isKnown ? undefined : missingPathIn(command);
  const failure = isKnown ? selfTestFailure(command) : missing && `${missing} is gone`;
  const next = `Run ${initFor(agent, file)}.`;
  if (failure) return remarksOf('problem', { what: `The command in ${file} fails: ${failure}.`, next });
  const what = `The command in ${file} is not the one that this copy of Readback writes, so it was not tried.`;
  return remarksOf('note', !isKnown && { what, next });
}

function historyOf(activity: Activity): Pick<AgentHealth, 'lastFired' | 'lastFault' | 'killedStop' | 'remarks'> {
  const { fired, fault, unfinishedSince } = activity;
  const ageOf = (time: string): number => Date.now() - Date.parse(time);
  const killedStop = unfinishedSince && ageOf(unfinishedSince) > TIMEOUT_SECONDS.stop * 1000 ? unfinishedSince : null;
  const remarks = remarksOf(
    'note',
    fault &&
      ageOf(fault.time) < FAULT_IS_NEWS_MS && {
        what: `A hook failed at ${fault.time}: ${fault.message}`,
        next: 'Run `readback verify` to judge what it may have missed.',
      },
    killedStop !== null && {
      what: `The stop that began at ${killedStop} was killed, so that turn was not judged.`,
      next: 'Run `readback verify`. If it recurs, lower `gate.budget`.',
    },
  );
  return { lastFired: fired ?? null, lastFault: fault ?? null, killedStop, remarks };
}

export function examineAgent(agent: AgentSetup, root: string | undefined, stateHome: string): AgentHealth {
  const { hooks, unreadable, permission } = readInstallation(agent, root);
  const files = [...new Set(hooks.map(({ file }) => file))];
  const found = isPresent(agent);
  const isIn = (setup: AgentSetup, event: string): boolean =>
    hooks.some((hook) => hook.event === event && isAsInstalled(setup, hook));
  const outdated = Object.keys(agent.events).filter((event) => !isIn(agent, event));
  const lacking = outdated.filter(
    (event) => !agent.formerly?.lacks.includes(event) && !isIn({ ...agent, ...agent.formerly }, event),
  );
  const byPlugin = hooks.length === 0 && unreadable.length === 0 && agent.hasPlugin?.(root) === true;
  const isAbsent = hooks.length === 0 && unreadable.length === 0 && !byPlugin;
  const tried = [...new Map(hooks.map((hook) => [hook.command, hook])).values()].flatMap((hook) =>
    tryCommand(agent, hook),
  );
  const history = historyOf(readActivity(stateHome, agent.id));
  const remarks = [
    ...remarksOf(
      'problem',
      ...unreadable,
      ...files
        .filter((file) => hasFatalMark(agent, readText(file)))
        .map((file) => ({
          what: `A byte order mark keeps ${agent.title} from reading ${file}.`,
          next: `Run ${initFor(agent, file)}.`,
        })),
      hooks.length > 0 &&
        lacking.length > 0 && {
          what: `The hooks for ${lacking.join(', ')} are missing or altered.`,
          next: `Run ${initFor(agent, files[0])}.`,
        },
      permission.switchedOff,
    ),
    ...remarksOf(permission.trust === 'untrusted' ? 'problem' : 'note', permission.doubt),
    ...tried,
    ...remarksOf(
      'note',
      found && isAbsent && { what: 'No hooks apply here.', next: `Run ${initFor(agent, root ?? agent.userFile())}.` },
      lacking.length === 0 &&
        outdated.length > 0 && {
          what: 'The hooks are from an earlier release, and miss some of the ways in which the agent can act.',
          next: `Run ${initFor(agent, files[0])}.`,
        },
      files.length > 1 && {
        what: 'The hooks are in more than one file, and may fire twice.',
        next: 'Keep one set: `readback init --remove` takes out those of this repository.',
      },
    ),
    ...history.remarks,
  ];
  const whenPresent = lacking.length > 0 ? 'incomplete' : 'installed';
  const unlessFailing = hooks.length === 0 || tried.length > 0 ? 'unknown' : 'works';
  return {
    id: agent.id,
    title: agent.title,
    found,
    hooks: hooks.length > 0 ? whenPresent : byPlugin ? 'installed' : isAbsent ? 'absent' : 'unknown',
    files,
    trust: permission.trust,
    switchedOff: permission.switchedOff !== undefined,
    command: tried.some(({ level }) => level === 'problem') ? 'fails' : unlessFailing,
    ...history,
    remarks,
  };
}
