import { parse, stringify } from 'yaml';
import { ReadbackError } from '../../../core/errors.ts';
import { fingerprint } from '../../../core/fingerprint.ts';
import { slugOf } from '../../../core/words.ts';
import { RemoteError } from '../../../platform/git/remote.ts';
import { Masker } from '../../../platform/secrets/masker.ts';
import type { Project } from '../../../services/project.ts';
import { SETTINGS_FILE } from '../../../services/settings/settings.ts';
import { rulesOf } from '../pinned.ts';
import type { Cluster, RunSpec } from '../protocol/run.ts';
import { StoredRun } from '../store.ts';
import type { Following } from './follow.ts';
import { Link } from './link.ts';
import { SharedGit } from './shared-git.ts';

const LARGEST_CONTRACT = 200_000;

function workerContract(text: string): string {
  const contract = parse(text) as { criteria?: { id: unknown; hidden?: boolean }[] | null };
  const criteria = contract.criteria?.map((one) => (one.hidden ? { id: one.id, says: 'hidden', hidden: true } : one));
  return stringify({ ...contract, criteria });
}

async function checkFitToTravel(spec: RunSpec, committed: RunSpec): Promise<void> {
  const { text } = spec.contract;
  if (spec.settings.trim() !== committed.settings.trim().replace(/^\uFEFF/, ''))
    throw new ReadbackError(`The other machines read ${SETTINGS_FILE} from the base. Commit and push its edit.`);
  if (Object.keys(rulesOf(spec).settings.approvals.signers).length === 0)
    throw new ReadbackError(
      `On Temporal only a signed approval merges. List your SSH key under approvals.signers in ${SETTINGS_FILE}, and push that.`,
    );
  if (Buffer.byteLength(text) > LARGEST_CONTRACT)
    throw new ReadbackError(`The contract "${spec.title}" is over 200 KB, too large for a history. Shorten it.`);
  if ((await new Masker(process.env).mask(text)) !== text)
    throw new ReadbackError(
      `The contract "${spec.title}" holds a secret, which Temporal's history would keep. Take it out.`,
    );
}

class Submitter {
  readonly #project: Project;
  readonly #cluster: Cluster;
  readonly shared: SharedGit;
  readonly link: Link;

  constructor(project: Project, cluster: Cluster, shared: SharedGit, link: Link) {
    this.#project = project;
    this.#cluster = cluster;
    this.shared = shared;
    this.link = link;
  }

  has(id: string): boolean {
    return this.#project.journal().latest('run', id) !== undefined;
  }

  keep(spec: RunSpec): StoredRun {
    const journal = this.#project.journal();
    const own = { ...spec, checkout: this.#project.repository.root, temporal: this.#cluster };
    return journal.transaction(() =>
      this.has(spec.id) ? new StoredRun(journal, spec.id) : StoredRun.begin(journal, own),
    );
  }

  /** A run that may have been submitted on another machine. */
  async adopt(id: string): Promise<StoredRun> {
    if (this.has(id)) return new StoredRun(this.#project.journal(), id);
    const progress = await this.link.progress(id, 0);
    if (!progress)
      throw new ReadbackError(`${id} exists, and no judge answers for it. Start \`readback worker\`, and try again.`);
    return this.keep(await this.shared.withSettings(progress.spec));
  }
}

async function withSubmitter<T>(
  project: Project,
  cluster: Cluster,
  { signal }: Following,
  work: (submitter: Submitter) => Promise<T>,
): Promise<T> {
  const link = await Link.open(cluster.address, signal);
  try {
    const shared = await SharedGit.open(project, cluster.remote);
    return await work(new Submitter(project, cluster, shared, link));
  } catch (error) {
    throw error instanceof RemoteError ? new ReadbackError(error.message) : error;
  } finally {
    await link.close();
  }
}

export function adoptRuns(project: Project, cluster: Cluster, ids: string[], options: Following): Promise<StoredRun[]> {
  return withSubmitter(project, cluster, options, (submitter) => Promise.all(ids.map((id) => submitter.adopt(id))));
}

/** Starts one workflow for each. A run's id follows from its contract and base, so none is started twice. */
export function submitRuns(
  project: Project,
  cluster: Cluster,
  defined: RunSpec[],
  options: Following,
): Promise<StoredRun[]> {
  const idOf = ({ title, contract, base, branch }: RunSpec): string =>
    `${slugOf(title) || 'run'}-${fingerprint(contract.text, base, branch).slice(0, 12)}`;
  const specs = [...new Map(defined.map((spec) => [idOf(spec), { ...spec, id: idOf(spec) }])).values()];
  return withSubmitter(project, cluster, options, async (submitter) => {
    const { shared, link } = submitter;
    const [committed, queue] = await Promise.all([specs[0] && shared.withSettings(specs[0]), shared.queue()]);
    for (const spec of specs) await checkFitToTravel(spec, committed ?? spec);
    const runs: StoredRun[] = [];
    for (const spec of specs) {
      const order = {
        version: 1 as const,
        spec: { ...spec, settings: '', checkout: '' },
        workerContract: workerContract(spec.contract.text),
        queue,
      };
      const isNew = !submitter.has(spec.id) && (await link.start(order));
      if (!isNew) options.onNotice?.(`This contract and base were submitted before, as ${spec.id}.`);
      runs.push(isNew ? submitter.keep(spec) : await submitter.adopt(spec.id));
    }
    for (const role of await link.unservedRoles(queue))
      options.onNotice?.(
        `No machine has the role ${role} yet. Run \`readback worker --temporal ${cluster.address} --role ${role}\` in a clone.`,
      );
    return runs;
  });
}
