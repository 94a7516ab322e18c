import type { FileVersion } from '../../core/change.ts';
import type { Finding } from '../../core/finding.ts';
import { isSecretName } from '../../platform/secrets/scanner.ts';
import { isEnvFile } from '../../platform/secrets/sensitive-files.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { isTestSide } from '../../tools/file-roles.ts';
import { SECRETS_RULES } from './rules.ts';

export function envSecrets(text: string): string[] {
  const assignments = [...text.matchAll(/^\s*(?:export\s+)?(\w+)\s*=[ \t]*["']?([^\s"'$][^\r\n"']*)/gm)];
  return assignments.flatMap(([, name = '', value = '']) =>
    isSecretName(name) || /_(KEY|PASS|PWD|DSN)$/.test(name) ? value : [],
  );
}

export function sensitiveFileFinding(
  reader: ChangeReader,
  file: FileVersion,
  text: string | undefined,
): Finding | undefined {
  const values = isEnvFile(file.path) ? envSecrets(text ?? '') : [''];
  for (const value of values) reader.masker.remember(value);
  const isForTests = isTestSide(file.path) || /\.(test|ci)$/.test(file.path);
  if (isForTests && values.length === 0 && text !== undefined) return undefined;
  return SECRETS_RULES.finding({
    rule: 'secrets/sensitive-file',
    severity: values.length > 0 && !isForTests ? 'block' : 'warn',
    message: `${file.path} was added, and files of this kind hold credentials.`,
    file: file.path,
    subject: file.id,
  });
}
