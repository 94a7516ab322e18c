import type { FileVersion } from '../../core/change.ts';
import { citeOutput } from '../../core/citation.ts';
import type { Claim, ClaimKind, HeldClaim } from '../../core/claim.ts';
import { knowsObject } from '../../platform/git/state.ts';
import type { Evidence } from '../check.ts';
import { likelyCause, missingTool } from '../no-answer.ts';
import { ownWords, templatesIn } from './description-text.ts';
import { findClaims } from './find.ts';
import { allowingForDisclosure } from './hold.ts';
import { type Holding, withoutRun } from './holding.ts';
import { masked } from './masked.ts';
import { letterOfCode } from './prose.ts';

/** The pull request itself shows the first two. "Verified" names nothing to check, and a count is the author's run's. */
const NOT_HELD: readonly ClaimKind[] = ['committed', 'pushed', 'verified', 'test-count', 'already-failing'];
const COMMAND_LETTERS: Partial<Record<ClaimKind, string>> = { 'lint-pass': 'L', 'build-pass': 'B', 'types-pass': 'Y' };
const NOT_SHOWN = withoutRun('unverified', "None of Readback's own runs settles it.");

/** The `commands` check has made these runs already. */
async function holdByCommand(claim: Claim, { settings, sandbox, change }: Evidence): Promise<Holding> {
  const letter = COMMAND_LETTERS[claim.kind];
  const [name, command] =
    Object.entries(settings.commands).find(([, own]) =>
      claim.names ? claim.names === own : letter === letterOfCode(own),
    ) ?? [];
  if (!command || !sandbox) return NOT_SHOWN;
  const run = await sandbox.run({ tree: change.tree, command, folder: '', label: `Running ${name}` });
  if (run.obstacle) return NOT_SHOWN;
  if (run.exitCode === 0) return withoutRun('supported', `Readback ran \`${command}\`, and it passes.`);
  if (claim.breadth === 'some' || missingTool(run) || likelyCause(run)) return NOT_SHOWN;
  const holding = withoutRun('contradicted', `Readback ran \`${command}\`, and it fails.`);
  return { ...holding, evidence: [citeOutput(command, run.output, 'end')] };
}

async function hold(claim: Claim, evidence: Evidence): Promise<Holding> {
  const { kind, detail = '' } = claim;
  const { change, reader } = evidence;
  if (kind === 'tests-pass') return NOT_SHOWN;
  if (kind === 'commit-hash')
    return (await knowsObject(reader.repository.root, detail))
      ? withoutRun('supported', `Git knows ${detail}.`)
      : withoutRun('unverified', `This clone has no commit ${detail}.`);
  if (!kind.startsWith('file-')) return holdByCommand(claim, evidence);
  const tail = `/${detail.replace(/^\.?\/|\/$/g, '')}/`;
  const isIn = (version: FileVersion | undefined): boolean => `/${version?.path}/`.includes(tail);
  if (kind === 'file-deleted')
    return change.files.some(({ before, after }) => isIn(before) && !isIn(after))
      ? withoutRun('supported', `The change removes ${detail}.`)
      : withoutRun('unverified', `The change does not remove ${detail}.`);
  // It may be a file that git ignores, so its absence contradicts nothing.
  return change.files.some(({ after }) => isIn(after))
    ? withoutRun('supported', `The change has ${detail}.`)
    : withoutRun('unverified', `The change has no ${detail}.`);
}

/** A description comes with no record, so only the change and Readback's own runs can bear it out. */
export async function holdDescription(description: string, evidence: Evidence): Promise<HeldClaim[]> {
  const { reader } = evidence;
  const text = ownWords(description, await templatesIn(reader.before));
  const claims: HeldClaim[] = [];
  for (const claim of findClaims(text).filter(({ kind }) => !NOT_HELD.includes(kind)))
    claims.push(
      await masked(allowingForDisclosure({ ...claim, ...(await hold(claim, evidence)) }, text), reader.masker),
    );
  return claims;
}
