import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../../core/durations.ts';
import type { Finding } from '../../core/finding.ts';
import { limits } from '../../core/limits.ts';
import { escapeRegExp } from '../../core/regexp.ts';
import { askGit } from '../../platform/git/git.ts';
import { worktreeFolders } from '../../platform/git/state.ts';
import { approvalOf } from '../../services/approvals/requests.ts';
import type { Entry, Journal } from '../../services/journal/journal.ts';

const MOST_VERDICTS = 50;
const MOST_FINDINGS = 10;
const OLDEST_MS = 14 * DAY_MS;
/** Their findings follow from one file's content, so the disk can tell whether they still hold. */
const OF_ONE_FILE = /^(tamper|secrets|scope)\//;

async function stillHolds(root: string, tree: string, { file = '', evidence }: Finding): Promise<boolean> {
  const path = join(root, file);
  const stats = existsSync(path) ? statSync(path) : undefined;
  const then = await askGit(root, ['rev-parse', '--verify', '--quiet', `${tree}:${file}`]);
  if (!stats) return then === undefined;
  if (!stats.isFile() || stats.size > limits.readBytes) return false;
  if (await askGit(root, ['check-ignore', '--', file])) return false;
  if (then === (await askGit(root, ['hash-object', '--', file]))) return true;
  const [added, removed] = ['after', 'before'].map((side) => evidence.find(({ source }) => source === side)?.quote);
  const text = readFileSync(path, 'utf8');
  const has = (quote: string): boolean =>
    new RegExp(quote.split('[secret]').map(escapeRegExp).join('\\S{8,}')).test(text);
  return Boolean(added && has(added) && !(removed && has(removed)));
}

async function standingIn(journal: Journal, root: string, isOwn: boolean): Promise<Entry<'verdict'>[]> {
  const recent = journal.find({ kind: 'verdict', key: root, limit: MOST_VERDICTS });
  const seen = new Set<string>();
  const standing: Entry<'verdict'>[] = [];
  for (const entry of recent.filter(({ time }) => Date.parse(time) > Date.now() - OLDEST_MS)) {
    const { findings, tree, turn } = entry.body;
    const open = findings.filter(
      ({ id, severity, sameAs }) => severity === 'block' && !sameAs && !seen.has(id) && !approvalOf(journal, id),
    );
    for (const { id } of findings) seen.add(id);
    const isLatest = entry === recent[0];
    const held: Finding[] = [];
    for (const finding of isLatest && isOwn ? [] : open.slice(0, MOST_FINDINGS)) {
      const canTell = finding.file && OF_ONE_FILE.test(finding.rule);
      // What cannot be read now is not known to be undone.
      if (canTell ? await stillHolds(root, tree, finding).catch(() => true) : isLatest) held.push(finding);
    }
    if (held.length > 0) standing.push({ ...entry, body: { ...entry.body, findings: held } });
    // A turn's verdict covers that turn alone. Any other covers all the work before it.
    if (!turn) break;
  }
  return standing;
}

/** The blocks that the latest verdict here does not show: of earlier turns, and of the other worktrees. */
export async function standingBlocks(journal: Journal, root: string): Promise<Entry<'verdict'>[]> {
  const standing: Entry<'verdict'>[] = [];
  for (const folder of new Set([root, ...(await worktreeFolders(root)).filter(existsSync)]))
    standing.push(...(await standingIn(journal, folder, folder === root)));
  return standing;
}
