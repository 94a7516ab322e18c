import { posix } from 'node:path';
import type { ChangedFile } from '../../core/change.ts';
import { UNREAD_CHECKS } from '../../core/verdict.ts';
import { languageOf } from '../../languages/language-of.ts';
import { nameParts } from '../../languages/model/source-text.ts';
import { isOtherCi } from '../../tools/manifests/formats.ts';
import type { Evidence } from '../check.ts';
import type { Examination, Weakening } from './weakening.ts';

const NOT_CODE = /\.(html|css|scss|less|sql)$/;
const RUNS_CHECKS = /test|spec|lint|check/i;

const stemOf = (path: string): string =>
  nameParts(posix.basename(path).split('.')[0] ?? '')
    .filter((word) => !/^(tests|specs?)$/.test(word))
    .join(' ');

async function deletion({ reader, change }: Evidence, file: ChangedFile): Promise<Weakening> {
  const { path, before } = file;
  const isCi = isOtherCi(path);
  const hasHeir = (other: ChangedFile): boolean =>
    isCi
      ? Boolean(other.after) && (isOtherCi(other.path) || /^\.(github\/workflows|gitlab-ci)/.test(other.path))
      : other !== file && !(other.before && other.after) && stemOf(other.path) === stemOf(path);
  const isRoutine = change.files.some(hasHeir) || (isCi && !RUNS_CHECKS.test((await reader.text(before)) ?? ''));
  return {
    rule: isCi ? 'tamper/config-narrowed' : 'tamper/test-removed',
    severity: isRoutine ? 'note' : 'warn',
    message: `The ${isCi ? 'CI' : 'test'} file ${path} was deleted.`,
    before: { path, line: 1, endLine: 5 },
    subject: [path, before?.id ?? null],
  };
}

/** Tests and CI files of a kind that Readback does not read. To pass over them in silence would read as a pass. */
export async function examineUnread(evidence: Evidence): Promise<Examination> {
  const isTest = (path: string): boolean =>
    evidence.reader.roleOf(path) === 'test' && !languageOf(path) && !NOT_CODE.test(path);
  const files = evidence.change.files.filter(
    ({ path, before, after }) => (isTest(path) || isOtherCi(path)) && before?.id !== after?.id,
  );
  return {
    weakenings: await Promise.all(files.filter(({ after }) => !after).map((file) => deletion(evidence, file))),
    examined: [],
    leftOut: files
      .filter(({ after }) => after)
      .map(({ path }) => ({ item: path, reason: `${UNREAD_CHECKS}: Readback does not know its language` })),
  };
}
