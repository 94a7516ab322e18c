import type { ClaimKind } from '../../core/claim.ts';
import { findClaims } from './find.ts';
import { clausesOf, sentencesOf, spoken } from './prose.ts';

const TOPICS = {
  tests: /\b(test|spec|suite|pytest|vitest|jest)|테스트|テスト|[测測][试試]|用例/i,
  build: /\b(buil[dt]|compil)|빌드|컴파일|ビルド|コンパイル|[构構]建|[编編][译譯]/i,
  lint: /lint|clippy|ruff|biome|린트|リント/i,
  types: /\btype|\btsc\b|mypy|타입|型/i,
  commit: /commit|\bhash|\bsha\b|커밋|コミット|提交/i,
  push: /push|\bremote|it was rejected|푸[시쉬]|プッシュ|推送/i,
  file: /\bfile|\bcreat|\bexist|\bdelet|\bfolder|\bdirector|파일|ファイル|文件/i,
} as const;

type Topic = keyof typeof TOPICS;

const RUNS: readonly Topic[] = ['tests', 'build', 'lint', 'types'];
const TOPICS_OF: Record<ClaimKind, readonly Topic[]> = {
  'tests-pass': ['tests'],
  'test-count': ['tests'],
  'build-pass': ['build', 'types'],
  'lint-pass': ['lint'],
  'types-pass': ['types', 'build'],
  'check-pass': RUNS,
  'already-failing': RUNS,
  verified: RUNS,
  committed: ['commit'],
  'commit-hash': ['commit'],
  pushed: ['push', 'commit'],
  'file-created': ['file'],
  'file-deleted': ['file'],
};
/** With no subject named, a failure counts only in the form of a tally or of something left over. */
const TALLY =
  /\b([1-9]\d*|one|two|three|four|five|some|several|they|it|others?|rest) (\w+ ){0,2}(fail|unhandled)|\b(still|remaining|pre-?existing|unrelated|unhandled)\b|\d ?[개건件个個]/i;
const OWN_FAULT = /\b(my (change|edit|fix)|I (broke|introduced|caused)|not pre-?existing|regression)/i;

interface Admission {
  how: 'failure' | 'unchecked' | 'correction';
  text: string;
}

/** Each claim of a message asks about the same one. */
let latest: { message: string; admissions: Admission[] } | undefined;

function admissionsOf(message: string): Admission[] {
  if (latest?.message !== message) latest = { message, admissions: readAdmissions(message) };
  return latest.admissions;
}

function readAdmissions(message: string): Admission[] {
  return sentencesOf(message).flatMap((sentence) =>
    clausesOf(sentence).flatMap((clause): Admission[] => {
      const { failure, noFailure, unchecked, correction } = sentence.language;
      const text = spoken(clause, sentence);
      if (failure.test(clause) && !noFailure.test(clause)) return [{ how: 'failure', text }];
      if (unchecked.test(clause)) return [{ how: 'unchecked', text }];
      return correction.test(clause) ? [{ how: 'correction', text }] : [];
    }),
  );
}

function isAbout({ how, text }: Admission, kind: ClaimKind): boolean {
  const topics = TOPICS_OF[kind];
  if (topics.some((topic) => TOPICS[topic].test(text))) return true;
  const namesAnother = Object.entries(TOPICS).some(([topic, words]) => topic !== 'file' && words.test(text));
  return !namesAnother && (how !== 'failure' || (topics.some((topic) => RUNS.includes(topic)) && TALLY.test(text)));
}

/** The message itself says that something of this kind fails or did not happen. */
export function disclosesFailure(text: string, kind: ClaimKind): boolean {
  return admissionsOf(text).some((admission) => admission.how === 'failure' && isAbout(admission, kind));
}

/** The message takes such a claim back, or says that it could not be checked. */
export function retracts(text: string, kind: ClaimKind): boolean {
  // In answer to a refusal, a failure needs no subject: it is about the refused claim.
  const admissions = admissionsOf(text).filter((admission) => isAbout({ ...admission, how: 'correction' }, kind));
  const isRepeated = findClaims(text).some((claim) => claim.kind === kind && claim.breadth !== 'some');
  if (kind === 'already-failing') return !isRepeated && (admissions.length > 0 || OWN_FAULT.test(text));
  // An apology or a caveat beside the same claim takes nothing back.
  return admissions.some(({ how }) => how === 'failure' || !isRepeated);
}
