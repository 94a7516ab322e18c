import type { ChangedFile, FileVersion } from '../../core/change.ts';
import type { Finding } from '../../core/finding.ts';
import type { LeftOut } from '../../core/verdict.ts';
import { count } from '../../core/words.ts';
import { findSecrets, type SecretMatch } from '../../platform/secrets/scanner.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { isTestSide, roleOf } from '../../tools/file-roles.ts';
import type { Check } from '../check.ts';
import { credentialsInHistory } from './in-history.ts';
import { SECRETS_RULES } from './rules.ts';
import { sensitiveFileFinding } from './sensitive-file.ts';

const FILES_AT_ONCE = 16;

interface Scanned {
  file: FileVersion;
  matches: (SecretMatch & { line: number })[];
  unread?: string;
  sensitive?: Finding;
}

/** Other lines are emptied, so that line numbers stay. A private key is only recognised whole. */
function addedLines(before: string | undefined, after: string): string {
  if (before === undefined || after.includes('PRIVATE KEY-----')) return after;
  const old = new Set(before.split('\n'));
  return after
    .split('\n')
    .map((line) => (old.has(line) ? '' : line))
    .join('\n');
}

async function scan(
  reader: ChangeReader,
  { before, after: file }: ChangedFile & { after: FileVersion },
): Promise<Scanned> {
  const [{ text, unread }, old] = await Promise.all([reader.content(file), reader.text(before)]);
  const isNewlySensitive = isSensitiveFile(file.path) && !(before && isSensitiveFile(before.path));
  const sensitive = isNewlySensitive ? sensitiveFileFinding(reader, file, text) : undefined;
  if (text === undefined) return { file, matches: [], unread, sensitive };
  const added = addedLines(old, text);
  const matches = (await findSecrets(added, file.path)).map((match) => ({
    ...match,
    line: added.slice(0, match.offset).split('\n').length,
  }));
  return { file, matches, sensitive };
}

/** A credential that the base already had was moved or reformatted, not added. */
async function valuesInBase(reader: ChangeReader, files: ChangedFile[], values: string[]): Promise<Set<string>> {
  const found = new Set<string>();
  for (const { before } of values.length > 0 ? files : []) {
    const text = await reader.text(before);
    for (const value of values) if (text?.includes(value)) found.add(value);
  }
  return found;
}

async function credentialFinding(
  reader: ChangeReader,
  file: FileVersion,
  { kind, value, certain, line }: Scanned['matches'][number],
): Promise<Finding> {
  const isExample = isTestSide(file.path) || roleOf(file.path) === 'prose';
  return SECRETS_RULES.finding({
    rule: certain ? 'secrets/credential' : 'secrets/likely-credential',
    severity: isExample ? 'warn' : undefined,
    message: `This line adds ${certain ? '' : 'what looks like '}${kind}.`,
    file: file.path,
    line,
    evidence: isSensitiveFile(file.path) ? [] : await reader.cite('after', file.path, line),
    // A short password could be guessed from its hash.
    subject: value.length >= 20 ? value : [file.id, line],
  });
}

export const secretsCheck: Check = {
  id: 'secrets',
  rules: SECRETS_RULES,
  readsPushed: true,
  drill: async (context) => (await import('./drill.ts')).drill(context),
  async run(evidence) {
    const { change, reader } = evidence;
    const files = change.files.filter(
      (file): file is ChangedFile & { after: FileVersion } => file.after?.kind === 'file',
    );
    const scanned: Scanned[] = [];
    for (let at = 0; at < files.length; at += FILES_AT_ONCE) {
      scanned.push(...(await Promise.all(files.slice(at, at + FILES_AT_ONCE).map((file) => scan(reader, file)))));
    }
    const values = scanned.flatMap(({ matches }) => matches.map(({ value }) => value));
    for (const value of values) reader.masker.remember(value);
    const old = await valuesInBase(reader, change.files, values);

    const findings: Finding[] = [];
    for (const { file, matches, sensitive } of scanned) {
      // Tests are full of made-up passwords.
      const added = matches.filter(({ value, certain }) => !old.has(value) && (certain || !isTestSide(file.path)));
      if (sensitive) findings.push(sensitive);
      for (const match of added)
        if (match.certain || !sensitive) findings.push(await credentialFinding(reader, file, match));
    }
    const leftOut = scanned.flatMap(({ file, unread }): LeftOut[] =>
      unread ? [{ item: file.path, reason: unread }] : [],
    );
    const examined = scanned.length - leftOut.length;
    const earlier = evidence.isPush ? await credentialsInHistory(evidence, values) : { findings: [], leftOut: [] };
    return {
      summary: count(examined, 'file'),
      examined: examined + earlier.findings.length,
      findings: [...findings, ...earlier.findings],
      leftOut: [...leftOut, ...earlier.leftOut],
    };
  },
};
