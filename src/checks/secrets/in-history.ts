import type { Finding } from '../../core/finding.ts';
import type { LeftOut } from '../../core/verdict.ts';
import { count } from '../../core/words.ts';
import { versionsBetween } from '../../platform/git/history.ts';
import { findSecrets } from '../../platform/secrets/scanner.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import { isTestSide, roleOf } from '../../tools/file-roles.ts';
import type { Evidence } from '../check.ts';
import { SECRETS_RULES } from './rules.ts';
import { sensitiveFileFinding } from './sensitive-file.ts';

const MOST_VERSIONS = 500;
const STILL_SENT = 'A later commit takes it out, but the push would send both.';
const REWRITE = 'Take it out of the earlier commit, as by squashing them with `git rebase -i`.';

/** Credentials that a commit adds and a later one takes out. A push sends them all the same. */
export async function credentialsInHistory(
  { change, reader }: Evidence,
  reported: readonly string[],
): Promise<{ findings: Finding[]; leftOut: LeftOut[] }> {
  const { base, head } = change;
  const all = base && head && change.hasHistory ? await versionsBetween(reader.repository, base, head, true) : [];
  const versions = all.filter(({ path, kind }) => kind === 'file' && !isTestSide(path) && roleOf(path) !== 'prose');
  const seen = new Set(reported);
  const findings: Finding[] = [];
  for (const version of versions.slice(0, MOST_VERSIONS)) {
    const { path, id } = version;
    const [first, last] = [await reader.before.find(path), await reader.after.find(path)];
    if (last?.id === id) continue;
    const text = await reader.text(version);
    const sensitive = !first && !last && isSensitiveFile(path) && sensitiveFileFinding(reader, version, text);
    if (sensitive && sensitive.severity === 'block')
      findings.push({ ...sensitive, message: `${sensitive.message} ${STILL_SENT}`, next: REWRITE });
    for (const { value, kind, certain } of await findSecrets(text ?? '', path)) {
      if (!certain || seen.has(value)) continue;
      seen.add(value);
      reader.masker.remember(value);
      const old = [first, ...change.files.map(({ before }) => before)];
      if ((await Promise.all(old.map((file) => reader.text(file)))).some((text) => text?.includes(value))) continue;
      findings.push(
        SECRETS_RULES.finding({
          rule: 'secrets/credential',
          message: `An earlier commit of this push adds ${kind}. ${STILL_SENT}`,
          next: REWRITE,
          file: path,
          subject: value.length >= 20 ? value : id,
        }),
      );
    }
  }
  const unread = versions.length - MOST_VERSIONS;
  const item = `${count(unread, 'version')} of files in earlier commits`;
  return { findings, leftOut: unread > 0 ? [{ item, reason: `only the latest ${MOST_VERSIONS} are read` }] : [] };
}
