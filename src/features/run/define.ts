import { randomBytes } from 'node:crypto';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { stringify } from 'yaml';
import { SEAT_AGENT_IDS, SEAT_AGENTS, titlesOf } from '../../agents/list.ts';
import { signatureFinding } from '../../checks/contract/signature.ts';
import { ReadbackError } from '../../core/errors.ts';
import { patternFinder } from '../../core/globs.ts';
import { listOf, shorten, slugOf, wholeWords } from '../../core/words.ts';
import { type OpenChange, pendingEditNotices } from '../../engine/open-change.ts';
import { requireSeatsInForce } from '../../engine/seat-settings.ts';
import { currentBranch } from '../../platform/git/refs.ts';
import { openRepository } from '../../platform/git/repository.ts';
import { GitTree, toContent } from '../../platform/git/tree.ts';
import { isInside } from '../../platform/paths.ts';
import { requestFor } from '../../services/approvals/findings.ts';
import { approvalOf } from '../../services/approvals/requests.ts';
import { parseContract } from '../../services/settings/schema.ts';
import { findSeat, seatNames } from '../../services/settings/seat-names.ts';
import { type Contract, SETTINGS_FILE } from '../../services/settings/settings.ts';
import { describeWorker, obstacleToWork } from '../../services/workers/index.ts';
import { checkedSubject, LONGEST_BODY, subjectFrom } from './commit-message.ts';
import type { RunSpec } from './protocol/run.ts';

const DEFAULT_ATTEMPTS = 3;
const DEFAULT_TIMEOUT_SECONDS = 1800;

export interface Definition
  extends Partial<
    Pick<RunSpec, 'worker' | 'subject' | 'attempts' | 'timeoutSeconds' | 'witness' | 'review' | 'fresh'>
  > {
  cwd?: string;
  /** Paths of contracts. */
  contracts: string[];
  /** The words for a quick contract, and its allowed paths. */
  task?: string;
  allow?: string[];
  /** The worker is on another machine, so it need not be installed here. */
  isRemote?: boolean;
}

type Pinned = Contract & { path?: string; folder?: string };

/** In any working tree of the repository, since they share what is committed, or behind a link in one. */
async function isWithinReach({ project }: OpenChange, files: string[]): Promise<boolean> {
  const around = await Promise.all(files.map((file) => openRepository(dirname(file)).catch(() => undefined)));
  const { root, commonFolder } = project.repository;
  return files.some((file) => isInside(file, root)) || around.some((one) => one?.commonFolder === commonFolder);
}

/** A path on the command line is from the current folder, and one in a contract from the top. */
function fromTop(root: string, cwd: string, pattern: string): string {
  const [, not = '', given = ''] = /^(!?)(.*)$/s.exec(pattern) ?? [];
  const path = resolve(realpathSync(cwd), given);
  return given.trim() && isInside(path, root) ? `${not}${relative(root, path) || '.'}` : pattern;
}

async function pinContract(opened: OpenChange, base: GitTree, given: string, cwd: string): Promise<Pinned> {
  const { root } = opened.project.repository;
  if (!statSync(resolve(cwd, given), { throwIfNoEntry: false })?.isFile())
    throw new ReadbackError(
      `There is no contract at ${given}. Give the path of a YAML file, or the words with --task TEXT.`,
    );
  const file = realpathSync(resolve(cwd, given));
  const { text, unread } = toContent(readFileSync(file));
  if (text === undefined)
    throw new ReadbackError(`${given} cannot be read: it is ${unread}. Save it as a plain UTF-8 file.`);
  const contract = parseContract(text, given);
  if (!contract.task && contract.criteria.length === 0)
    throw new ReadbackError(`${given} does not say what to do. Give it a task or criteria.`);
  const path = isInside(file, root) ? relative(root, file) : undefined;
  const hasHidden = contract.criteria.some(({ hidden }) => hidden);
  if (hasHidden && (await isWithinReach(opened, [file, resolve(cwd, given)])))
    throw new ReadbackError(
      `${given} has hidden criteria and lies in the repository, where a worker would find them. Move it outside.`,
    );
  const tracked = path === undefined ? undefined : await base.find(path);
  if (path !== undefined && tracked && tracked.id !== (await opened.reader.after.find(path))?.id)
    throw new ReadbackError(
      `${given} has an edit that is not committed, and a tracked contract is read from the base. Commit the edit.`,
    );
  const journal = opened.project.journal();
  if (!tracked && (contract.grill !== undefined || journal.latest('draft', file))) {
    const { code, fingerprint } = requestFor(journal, signatureFinding(contract, 'block'));
    if (!approvalOf(journal, fingerprint))
      throw new ReadbackError(
        `${given} is not signed, or was edited since. A person signs it with \`readback approve ${code}\`.`,
      );
  }
  return { ...contract, path: tracked && path, folder: hasHidden ? dirname(file) : undefined };
}

/** Whoever lists seats has said where code may go, so an agent CLI on the PATH never stands in for them. */
function chooseWorker(
  { settings: { seats, roles }, project }: OpenChange,
  { worker, isRemote }: Definition,
): { name: string; description: string } {
  const { root } = project.repository;
  const listed = Object.entries(seats).flatMap(([name, seat]) => ('provider' in seat || 'command' in seat ? [] : name));
  const installed = (): string | undefined => SEAT_AGENT_IDS.find((agent) => !obstacleToWork({ agent }, root));
  const name = worker ?? roles.worker ?? (Object.keys(seats).length > 0 ? listed[0] : installed());
  if (name === undefined)
    throw new ReadbackError(
      `There is no worker. Name one with --worker SEAT or as roles.worker in ${SETTINGS_FILE}, or install ${titlesOf(SEAT_AGENTS, 'or')}.`,
    );
  const seat = findSeat(seats, name);
  if (!seat) throw new ReadbackError(`There is no seat "${name}" in the settings in force. Use ${seatNames(seats)}.`);
  const obstacle = isRemote && !('provider' in seat) ? undefined : obstacleToWork(seat, root);
  if (obstacle) throw new ReadbackError(`The seat ${name} ${obstacle.reason}. ${obstacle.next}`);
  return { name, description: describeWorker(seat) };
}

/** By the files that exist and by the patterns themselves, so that two contracts for one new file are seen too. */
async function overlaps(base: GitTree, contracts: readonly Pinned[], ids: readonly string[]): Promise<string[]> {
  if (contracts.length < 2) return [];
  const patterns = contracts.map(({ allow, mayChangeTests }) => [...(allow ?? ['**']), ...mayChangeTests]);
  const candidates = [
    ...new Set(patterns.flat().filter((pattern) => !pattern.startsWith('!'))),
    ...(await base.paths()),
  ];
  const finders = patterns.map((own) => patternFinder(own));
  const shared = new Map<string, string[]>();
  for (const path of candidates) {
    const owners = listOf(
      ids.filter((_, index) => finders[index]?.(path)),
      5,
    );
    if (owners.includes(' and ')) shared.set(owners, (shared.get(owners) ?? []).slice(0, 2).concat(path));
  }
  return [...shared]
    .slice(0, 5)
    .map(([owners, paths]) => `The allowed paths of ${owners} overlap, as in ${paths[0]}. Their merges may conflict.`);
}

/** Pins the contracts, the settings and the base, which is HEAD. Nothing is started unless every contract is good. */
export async function defineRuns(
  opened: OpenChange,
  definition: Definition,
): Promise<{ specs: RunSpec[]; notices: string[] }> {
  const { project, objects, reader, settings, taken } = opened;
  const { root } = project.repository;
  const { change } = taken;
  const branch = await currentBranch(root);
  if (!change.base) throw new ReadbackError('A run starts from a commit, and this repository has none. Commit first.');
  if (!branch)
    throw new ReadbackError('A run merges into the current branch, and HEAD is detached. Check out a branch.');
  const base = new GitTree(objects, change.baseTree);
  const contracts: Pinned[] = [];
  for (const given of new Set(definition.contracts))
    contracts.push(await pinContract(opened, base, given, definition.cwd ?? '.'));
  const allow = definition.allow?.map((pattern) => fromTop(root, definition.cwd ?? '.', pattern));
  if (definition.task !== undefined)
    contracts.push(parseContract(stringify({ task: definition.task, allow }), '--task'));
  await requireSeatsInForce(opened, ({ roles }) => [
    definition.worker ?? roles.worker,
    ...(definition.witness || roles.witness ? [roles.witness] : []),
    ...(definition.review ? [roles.reviewers[0], ...roles.reviewers.slice(1)] : roles.reviewers),
  ]);
  const worker = chooseWorker(opened, definition);
  const pending = pendingEditNotices(opened);
  const settingsText = (await (pending.length > 0 ? reader.before : reader.after).read(SETTINGS_FILE)) ?? '';
  const specs: RunSpec[] = [];
  for (const { text, path, folder, task, subject, criteria } of contracts) {
    const request = await reader.masker.mask(task?.trim() ?? `Meet ${listOf(criteria.map(({ id }) => id))}`);
    const title = shorten(request.split('\n')[0] ?? '', 72);
    specs.push({
      version: 1,
      id: `${slugOf(title) || 'run'}-${randomBytes(3).toString('hex')}`,
      title,
      subject: await reader.masker.mask(
        checkedSubject(definition.subject ?? subject ?? (subjectFrom(request) || title)),
      ),
      request: wholeWords(request, LONGEST_BODY),
      contract: { text, path, folder },
      settings: settingsText,
      base: change.base,
      branch,
      checkout: root,
      worker: worker.name,
      attempts: definition.attempts ?? DEFAULT_ATTEMPTS,
      timeoutSeconds: definition.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
      witness: definition.witness ?? settings.roles.witness !== undefined,
      review: definition.review ?? settings.roles.reviewers.length > 0,
      fresh: definition.fresh ?? false,
    });
  }
  const notices = [
    `The worker is ${worker.name}: ${worker.description}.`,
    ...(change.baseTree === change.tree
      ? []
      : ['Uncommitted work is not part of the base, so the worker will not see it.']),
    ...pending,
    ...(await overlaps(
      base,
      contracts,
      specs.map(({ id }) => id),
    )),
  ];
  return { specs, notices };
}
