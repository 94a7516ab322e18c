import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import { listOf } from '../../core/words.ts';
import { askGit } from '../../platform/git/git.ts';
import { allStateFolders, stateHome } from '../../platform/state.ts';
import { endingOf, waitingActions } from '../../services/approvals/actions.ts';
import { ENDINGS, REQUEST_SECONDS, RUN_ASKER, signatureFile } from '../../services/approvals/approval.ts';
import { requestFor, waitingDrafts, waitingFindings, waitingProposals } from '../../services/approvals/findings.ts';
import { isRunByAgent } from '../../services/approvals/presence.ts';
import {
  approvalOf,
  endRequest,
  isAction,
  type Request,
  recordApproval,
  requestByCode,
} from '../../services/approvals/requests.ts';
import { signApproval, subjectToSign } from '../../services/approvals/signed.ts';
import { type Entry, Journal, journalFile } from '../../services/journal/journal.ts';
import { withJournal } from '../../services/location.ts';
import type { Project, ProjectOptions } from '../../services/project.ts';

export interface ApproveOptions extends ProjectOptions {
  code: string;
  sign?: boolean;
  key?: string;
  revoke?: boolean;
  /** Absent without a terminal. */
  ask?: (request: Request) => Promise<boolean>;
}

export interface Approved {
  code: string;
  approved: boolean;
  /** The signed approval, from the top of the working tree. */
  file?: string;
  /** It is signed, for a run that Temporal drives. */
  isForRun?: boolean;
  /** What the yes that was just given lets happen next. */
  sequel?: { run: string; folder: string } | { contract: string };
}

/** The local journal, then every other one that may hold an open action: a new terminal opens anywhere. */
function withJournals<T>(
  options: ProjectOptions,
  work: (journals: [Journal, ...Journal[]], project: Project | undefined) => T | Promise<T>,
): Promise<T> {
  return withJournal(options, async (local, project) => {
    const isRecent = (file: string): boolean =>
      (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.now() - REQUEST_SECONDS * 1000;
    const others = allStateFolders(stateHome(options.home))
      .filter((folder) => journalFile(folder) !== local().path && isRecent(journalFile(folder)))
      .flatMap((folder) => {
        try {
          return new Journal(folder);
        } catch {
          // Another repository's damage is reported there.
          return [];
        }
      });
    try {
      return await work([local(), ...others], project);
    } finally {
      for (const journal of others) journal.close();
    }
  });
}

/** Actions that any agent waits for, then the findings of this worktree with unsigned drafts and runs' proposals. */
export function listWaiting(options: ProjectOptions): Promise<Request[]> {
  return withJournals(options, (journals, project) => {
    const [local] = journals;
    const findings = project
      ? [...waitingFindings(local, project.repository.root), ...waitingDrafts(local), ...waitingProposals(local)]
      : [];
    return [
      ...journals.flatMap(waitingActions).map(({ body }) => body),
      ...[...new Map(findings.map((found) => [found.id, found])).values()].map((found) => requestFor(local, found)),
    ];
  });
}

/** The worktree whose verdict has a finding with this code, if that is in one other repository and not here. */
export function otherWorktreeOf(typed: string, options: ProjectOptions): Promise<string | undefined> {
  const code = typed.trim().toLowerCase();
  return withJournals(options, (journals) => {
    const requests = journals.map((journal) => requestByCode(journal, code)?.body);
    if (requests[0] || requests.some((request) => request && isAction(request))) return undefined;
    const roots = journals
      .flatMap((journal, at) =>
        requests[at] ? journal.find({ kind: 'verdict', holds: [`"code":"${code}"`], limit: 1 }) : [],
      )
      .flatMap(({ key }) => (existsSync(join(key, '.git')) ? key : []));
    if (roots.length < 2) return roots[0];
    throw new ReadbackError(`${code} names a finding in ${listOf(roots)}. Name the one you mean with -C.`);
  });
}

function findRequest(journals: Journal[], typed: string): { journal: Journal; entry: Entry<'request'> } {
  const found = journals.flatMap((journal, index) => {
    const entry = requestByCode(journal, typed.trim().toLowerCase());
    return entry && (index === 0 || isAction(entry.body)) ? { journal, entry } : [];
  });
  const isOpen = ({ journal, entry }: (typeof found)[number]): boolean =>
    isAction(entry.body) && !endingOf(journal, { ...entry, body: entry.body });
  const match = found.find(isOpen) ?? found[0];
  if (!match)
    throw new ReadbackError(`Nothing here has the code "${typed}". Run \`readback approve\` to list what waits.`);
  return match;
}

/** The key that git signs with, if that is an SSH key in a file, and otherwise the usual one. */
async function defaultKey(root: string): Promise<string> {
  const configured = await askGit(root, ['config', '--type=path', 'user.signingkey']);
  const usual = ['ed25519_sk', 'ed25519', 'ecdsa_sk', 'ecdsa', 'rsa'].map((type) =>
    join(homedir(), '.ssh', `id_${type}`),
  );
  const key = [configured, ...usual].find((file) => file !== undefined && existsSync(file));
  if (!key) throw new ReadbackError('No SSH key was found. Name one with --key FILE.');
  return key;
}

function sequelOf(journal: Journal, request: Request): Approved['sequel'] {
  if (isAction(request))
    return request.asker.agent === RUN_ASKER
      ? { run: request.asker.conversation, folder: request.action.folder }
      : undefined;
  const draft = journal
    .find({ kind: 'draft', limit: 100 })
    .find(({ body }) => body.fingerprint === request.fingerprint);
  return draft && existsSync(draft.key) ? { contract: draft.key } : undefined;
}

export function approve({ code: typed, sign, key, revoke, ask, ...place }: ApproveOptions): Promise<Approved> {
  return withJournals(place, async (journals, project) => {
    const { journal, entry } = findRequest(journals, typed);
    const request = entry.body;
    const { code, fingerprint } = request;
    const requireOpen = (): void => {
      const ending = isAction(request) && endingOf(journal, { ...entry, body: request });
      if (ending) throw new ReadbackError(`${code} ${ENDINGS[ending]}. If the agent tries again, it gets a new code.`);
    };
    requireOpen();
    const root = project?.repository.root;
    const awaited = subjectToSign(journal, request);
    if (sign && !awaited && (isAction(request) || root === undefined))
      throw new ReadbackError(
        'Only a finding in a working tree can be signed, since the signature travels with a change. Drop --sign.',
      );
    if (!sign && !awaited && !revoke && approvalOf(journal, fingerprint)) return { code, approved: true };
    if (!ask || isRunByAgent())
      throw new ReadbackError(
        `Approval needs a person at a terminal of their own. Ask them to run \`readback approve ${revoke ? '--revoke ' : ''}${code}\`.`,
      );
    if (revoke) {
      if (root !== undefined && existsSync(join(root, signatureFile(fingerprint))))
        throw new ReadbackError(`${code} has a signed approval. Delete ${signatureFile(fingerprint)} first.`);
      endRequest(journal, request, 'revoked');
      return { code, approved: false };
    }
    if (awaited) {
      const own = key ?? (await defaultKey(root ?? '.'));
      if (!(await ask(request))) return { code, approved: false };
      journal.append('signed', awaited, signApproval(request, own, awaited));
      recordApproval(journal, request, 'terminal');
      return { code, approved: true, isForRun: true };
    }
    const signer = sign && root !== undefined ? { root, key: key ?? (await defaultKey(root)) } : undefined;
    if (!(await ask(request))) return { code, approved: false };
    const file = signer && signatureFile(fingerprint);
    if (signer && file) {
      const text = signApproval(request, signer.key);
      mkdirSync(dirname(join(signer.root, file)), { recursive: true });
      writeFileSync(join(signer.root, file), text);
    } else
      journal.transaction(() => {
        requireOpen();
        recordApproval(journal, request, 'terminal');
      });
    return { code, approved: true, file, sequel: sequelOf(journal, request) };
  });
}
