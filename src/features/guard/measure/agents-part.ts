import { relative } from 'node:path';
import type { HookEvent } from '../../../agents/payload.ts';
import { realPlaceOf } from '../../../agents/setup/text-file.ts';
import { filesRead } from '../../../agents/transcripts/lookups.ts';
import { limits } from '../../../core/limits.ts';
import { once } from '../../../core/once.ts';
import { statsOf } from '../../../platform/disk.ts';
import { askGit, git, splitRecords } from '../../../platform/git/git.ts';
import type { Unsaved } from '../../../platform/git/unsaved.ts';
import { isInside } from '../../../platform/paths.ts';
import { CallHistory } from '../../../services/conversations/authorship.ts';
import type { Conversation } from '../../../services/conversations/conversation.ts';

const MOST_COMMITS = 10;

/** What the records of a conversation show of an agent's part in a file. Paths are real ones. */
export class AgentsPart {
  readonly #conversation: Conversation;
  readonly #event: HookEvent;
  readonly #turn = once(() => this.#conversation.recall().turn);
  readonly #inTurn = once(() => new CallHistory(this.#conversation.tools()));
  readonly #ever = once(() => new CallHistory([...this.#conversation.pastTools(), ...this.#conversation.tools()]));
  readonly #read = once(() => new Set(filesRead(this.#event.transcript, this.#event.cwd).map(realPlaceOf)));

  /** The files whose work from before the turn no commit has taken since. Undefined if there were too many to list. */
  readonly #fromBefore = once(async (): Promise<Set<string> | undefined> => {
    const { baseline, startedAt = 0 } = this.#turn() ?? {};
    if (!baseline?.kept || baseline.kept.length >= limits.keptFiles) return undefined;
    const { root, tree } = baseline;
    let paths = baseline.kept.map(({ path }) => path);
    const since = ['rev-list', `--max-count=${MOST_COMMITS}`, `--max-age=${Math.floor(startedAt / 1000)}`, 'HEAD'];
    for (const commit of (paths.length > 0 && (await askGit(root, since))?.split('\n')) || []) {
      const listed = async (verb: string, ...trees: string[]): Promise<Set<string>> =>
        new Set(splitRecords(await git(root, [verb, '-r', '-z', '--name-only', ...trees])));
      const [held, differing] = await Promise.all([listed('ls-tree', commit), listed('diff-tree', tree, commit)]);
      paths = paths.filter((path) => !held.has(path) || differing.has(path));
    }
    return new Set(paths);
  });

  constructor(conversation: Conversation, event: HookEvent) {
    this.#conversation = conversation;
    this.#event = event;
  }

  /** Whether all that no commit holds of a file is the agent's work of this turn. */
  async isOwnEdit({ path, kind, staged, isUnstaged }: Unsaved): Promise<boolean> {
    const [turn, stats] = [this.#turn(), statsOf(path)];
    if (!turn || !stats?.isFile() || kind === 'conflicted' || stats.ctimeMs < turn.startedAt) return false;
    // What the index alone holds may be from any time.
    if (staged && isUnstaged) return false;
    const isNew = this.#inTurn().hasMade(path, stats.birthtimeMs, stats.ctimeMs);
    if (!turn.baseline || !isInside(path, turn.baseline.root)) return isNew;
    const before = await this.#fromBefore();
    if (!before || before.has(relative(turn.baseline.root, path))) return false;
    return kind === 'edited' ? this.#inTurn().isOnlyAuthor(path, stats.ctimeMs, turn.startedAt) : isNew;
  }

  /** Whether an agent made the file, in any turn or conversation, and nobody else has changed it. */
  hasMade(path: string): boolean {
    const { birthtimeMs = 0, ctimeMs = 0 } = statsOf(path) ?? {};
    const isMaker = (calls: CallHistory): boolean => calls.hasMade(path, birthtimeMs, ctimeMs);
    if (isMaker(this.#ever())) return true;
    return this.#conversation.othersToolsSince(birthtimeMs).some((tools) => isMaker(new CallHistory(tools)));
  }

  /** The text of a file when the turn began, if only the agent has changed it since. */
  async textBeforeOwnEdits(path: string): Promise<string | undefined> {
    const { baseline, startedAt = 0 } = this.#turn() ?? {};
    const changed = statsOf(path)?.ctimeMs ?? 0;
    if (!baseline || !isInside(path, baseline.root) || changed < startedAt) return undefined;
    if (!this.#inTurn().isOnlyAuthor(path, changed, startedAt)) return undefined;
    return askGit(baseline.root, ['cat-file', 'blob', `${baseline.tree}:${relative(baseline.root, path)}`]);
  }

  hasRead(path: string): boolean {
    // What a subagent reads is in a transcript that its hooks do not name.
    return this.#event.subagent !== undefined || this.#ever().hasNamed(path) || this.#read().has(path);
  }
}
