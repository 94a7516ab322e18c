import { realpathSync } from 'node:fs';
import { posix, relative } from 'node:path';
import { AGENTS, foldersOf } from '../../agents/list.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import { isSignatureFile } from '../../services/approvals/approval.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { Evidence } from '../check.ts';

const MEMORY_NAMES = AGENTS.flatMap(({ memoryName }) => memoryName ?? []).join('|');
const MEMORY = new RegExp(
  String.raw`(^|/)((${MEMORY_NAMES}|AGENTS?|MEMORY)(\.\w+)?\.md|\.(cursor|windsurf|cline)rules|(${foldersOf(AGENTS)}|\.cursor)/.*)$`,
  'i',
);
const DOCUMENT = /\.(md|mdx|rst|adoc)$|^[^/]*(note|report|summary|plan|todo)[^/]*\.txt$/i;
const CHANGELOG =
  /(^|\/)(change-?log|changes|history|news|release[-_]?notes|whats-?new)(\.(md|rst|txt|adoc))?$|(^|\/)(\.changeset|changelog\.d|newsfragments)\//i;
export const ASKS_FOR_CHANGELOG =
  /change ?(log|set)|release notes?|news ?(file|fragment|entry)|변경 ?(로그|이력|내역)|체인지 ?로그|変更履歴|更新日志/i;
export const isChangelog = (path: string): boolean => CHANGELOG.test(path);
const ASKS_FOR_DOCUMENT =
  /\b(doc(s|ument\w*)?|readme|changelog|changeset|guide|manual|report|notes?|write[- ]?up|summary|plan|spec|tutorial|markdown|adr)\b|\.md\b|문서|보고서|ドキュメント|文書|資料|文档|文檔|说明|报告/i;

/**
 * Why a file's content is kept from every model, if it is. What an agent writes to itself or about its work is its own
 * account, unless the person asked for that file.
 */
export function withholder(evidence: Evidence, words: string): (path: string) => string | undefined {
  const { change, transcript, contractPath, reader } = evidence;
  const transcriptPath = transcript && relative(reader.repository.root, realpathSync(transcript));
  const isNamed = (path: string): boolean => words.toLowerCase().includes(posix.basename(path).toLowerCase());
  const added = new Set(change.files.filter(({ before }) => !before).map(({ path }) => path));
  const wantsDocument = ASKS_FOR_DOCUMENT.test(words) || change.files.every(({ path }) => DOCUMENT.test(path));
  return (path) => {
    if (isSensitiveFile(path)) return 'it holds credentials';
    if (path === transcriptPath) return "it is the agent's transcript";
    if (path === contractPath || isSignatureFile(path)) return "it is Readback's own";
    if (isNamed(path)) return undefined;
    if (isChangelog(path) && !ASKS_FOR_CHANGELOG.test(words) && !change.files.every((file) => isChangelog(file.path)))
      return "it is a changelog, which is the agent's own account";
    if (MEMORY.test(path)) return "it is an agent's memory";
    if (roleOf(path) === 'lock' && !path.endsWith('.txt')) return 'it is a lock file';
    return DOCUMENT.test(path) && added.has(path) && !wantsDocument
      ? "it is a new document, and may be the agent's own account"
      : undefined;
  };
}
