import { messageOf, ReadbackError } from '../../../core/errors.ts';
import { count, listOf } from '../../../core/words.ts';
import { type SettingsEdit, standingRules } from '../../../engine/standing-rules.ts';
import { Bubblewrap } from '../../../platform/sandbox/bubblewrap.ts';
import type { Location } from '../../../services/location.ts';
import { findSandbox, whyNotSealedHere } from '../../../services/sandbox/places/open.ts';
import { defaultSettings, SETTINGS_FILE, type Settings } from '../../../services/settings/settings.ts';
import type { AgentHealth } from './agents.ts';

export interface Guarantee {
  id: 'sandbox' | 'settings' | 'journal' | 'hooks' | 'guard' | 'approvals' | 'judge';
  /** `advisory` holds against mistakes and shortcuts, but not against a process that sets out to get round it. */
  status: 'enforced' | 'advisory' | 'off' | 'broken' | 'unknown';
  why: string;
  next?: string;
}

type Verdict = Omit<Guarantee, 'id'>;

interface SettingsInForce {
  settings: Settings;
  verdict: Verdict;
}

const isCi = (): boolean => /^(1|true)$/i.test(process.env.CI ?? '');
const isWorking = ({ hooks, remarks }: AgentHealth): boolean =>
  hooks === 'installed' && !remarks.some(({ level }) => level === 'problem');

const NO_REPOSITORY: Verdict = { status: 'unknown', why: 'There is no working tree here.' };

function sandbox({ sandbox }: Settings): Verdict {
  const unconfined = 'Commands run in a copy, but with your rights';
  if (!sandbox)
    return { status: 'advisory', why: `${unconfined}: ${SETTINGS_FILE} says so.`, next: 'Take out `sandbox: false`.' };
  const found = findSandbox(sandbox);
  if (typeof found === 'string') {
    const here = process.platform === 'darwin' ? 'Set `sandbox: { macos: true }`' : 'Install bubblewrap';
    const next = `${here}, or verify in CI on Linux.`;
    return sandbox.required
      ? { status: 'broken', why: `No command can run: the sandbox is required, and ${found}.`, next }
      : { status: 'advisory', why: `${unconfined}: ${found}.`, next };
  }
  const writable = listOf(['their copy', ...sandbox.writable]);
  const [name, inReach] =
    found instanceof Bubblewrap
      ? ['bubblewrap', sandbox.ports.map((port) => `localhost:${port}`)]
      : ['sandbox-exec', ['localhost']];
  const closed = `They have no network${inReach.length > 0 ? ` but ${listOf(inReach)}` : ''}`;
  const network = sandbox.network ? 'The network is open' : closed;
  return { status: 'enforced', why: `Under ${name}, the project's commands write only to ${writable}. ${network}.` };
}

function settingsFromBase(edit: SettingsEdit | undefined): Verdict {
  const rule = 'Settings are read from the base commit';
  const isWaiting = edit !== undefined && !edit.isApproved;
  const waiting = isWaiting ? ` An edit of ${SETTINGS_FILE} is not in force yet.` : '';
  const approve = 'Run `readback verify --static` and `readback approve`, or merge the edit.';
  if (isCi() && !edit?.isApproved) {
    const why = `${rule}, and this is CI. It holds as long as a change cannot edit the job itself.${waiting}`;
    return { status: 'enforced', why, next: isWaiting ? approve : undefined };
  }
  return {
    status: 'advisory',
    why: `${rule}, but a process under your user can move that commit or record an approval.${waiting}`,
    next: isWaiting ? approve : 'Run `readback verify` in CI to enforce it.',
  };
}

function journalChain({ project }: Location): Verdict {
  if (!project) return NO_REPOSITORY;
  try {
    const { entries, broken } = project.journal().checkChain();
    const next = `Restore ${project.journal().path}, or move it aside to start a new one.`;
    if (broken) return { status: 'broken', why: `Entry ${broken.id} ${broken.reason}.`, next };
    const why = `The chain is intact (${count(entries, 'entry', 'entries')}). It is not signed, so a process under your user could write a new one.`;
    return { status: 'advisory', why };
  } catch (error) {
    return { status: 'broken', why: messageOf(error) };
  }
}

function localHooks(agents: readonly AgentHealth[], settings: Settings): Verdict {
  const { gate } = settings;
  const working = agents.filter(isWorking);
  if (working.length === 0) {
    const next = agents.some(({ files }) => files.length > 0) ? 'Fix the problems above.' : 'Run `readback init`.';
    return { status: 'off', why: 'No agent is checked when it stops here.', next };
  }
  const effect = gate.mode === 'block' ? 'can refuse a stop' : 'only advises';
  const unsealed = gate.runTests === 'auto' ? whyNotSealedHere(settings) : undefined;
  const runs = gate.runTests && !unsealed ? 'may run the tests' : 'runs no tests';
  return {
    status: 'advisory',
    why: `The gate ${effect} in ${listOf(working.map(({ title }) => title))}, and ${runs}${unsealed ? `: turns are not being run, since ${unsealed}` : ''}. A process under your user can switch hooks off.`,
    next: unsealed && 'To run them all the same: `readback init --run-tests`.',
  };
}

function guard(agents: readonly AgentHealth[], settings: Settings): Verdict {
  if (!settings.guard) return { status: 'off', why: `${SETTINGS_FILE} says so.`, next: 'Take out `guard: false`.' };
  if (!agents.some(isWorking)) return { status: 'off', why: 'It needs the hooks.' };
  return {
    status: 'advisory',
    why: 'What cannot be undone waits for a person, unless a script or a program hides it.',
  };
}

function approvals({ approvals: { chat, signers } }: Settings): Verdict {
  const names = listOf(Object.keys(signers));
  if (names && isCi())
    return {
      status: 'enforced',
      why: `A finding is waived by the signature of ${names}, whose key the agent must not have.`,
    };
  return {
    status: 'advisory',
    why: `They are given ${chat ? 'by chat or ' : ''}at a terminal, and a process under your user could forge one.`,
    next: `${names ? 'Sign them' : 'List approvals.signers, sign approvals'} with --sign, and verify in CI to enforce it.`,
  };
}

const JUDGE: Verdict = {
  status: 'advisory',
  why: "A local run's worker has your user's rights, so it could reach its judge.",
  next: 'The strongest isolation is a judge on a machine of its own: `readback worker --temporal ADDRESS --role judge`.',
};

export async function readSettings({ project }: Location): Promise<SettingsInForce> {
  if (!project) return { settings: defaultSettings, verdict: NO_REPOSITORY };
  try {
    const { settings, edit } = await standingRules(project);
    return { settings, verdict: settingsFromBase(edit) };
  } catch (error) {
    if (!(error instanceof ReadbackError)) throw error;
    return { settings: defaultSettings, verdict: { status: 'broken', why: error.message } };
  }
}

export function examineGuarantees(
  place: Location,
  agents: readonly AgentHealth[],
  { settings, verdict }: SettingsInForce,
): Guarantee[] {
  return [
    { id: 'sandbox', ...sandbox(settings) },
    { id: 'settings', ...verdict },
    { id: 'journal', ...journalChain(place) },
    { id: 'hooks', ...localHooks(agents, settings) },
    { id: 'guard', ...guard(agents, settings) },
    { id: 'approvals', ...approvals(settings) },
    { id: 'judge', ...JUDGE },
  ];
}
