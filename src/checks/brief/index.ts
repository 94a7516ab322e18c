import { type ChangedFile, pathsOf, whatHappenedTo } from '../../core/change.ts';
import type { LeftOut, Unknown } from '../../core/verdict.ts';
import { listOf } from '../../core/words.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import type { MaskedFile } from '../../services/inquiry/documents.ts';
import { tokensOf } from '../../services/inquiry/documents.ts';
import type { LookUp } from '../../services/inquiry/look-up.ts';
import { lookUp } from '../../services/inquiry/look-up.ts';
import type { DocumentLine, PromptDocument } from '../../services/models/prompt-document.ts';
import type { Evidence } from '../check.ts';
import { fileDocument, markChanges, showFile } from './files.ts';
import { measureNames } from './names.ts';
import { contractText, measuredText, recordDocument } from './records.ts';
import { shareOut } from './split.ts';
import { readTurns, type TurnDocument, withProposals, wordsIn } from './turns.ts';
import { withholder } from './withheld.ts';

/** All that a witness or a reviewer is shown. Nothing in it is the agent's account of its work. */
export interface Brief {
  turns: TurnDocument[];
  /** What every part starts with. */
  common: PromptDocument[];
  /** Each is a whole input: the turns, the contract, what was measured, and a share of the change. */
  parts: PromptDocument[][];
  /** Reads more of the judged tree, with all that is blanked or withheld above. */
  lookUp(request: LookUp): Promise<PromptDocument[]>;
  leftOut: LeftOut[];
  details: string[];
  /** When there is any, nobody is to be asked. */
  unknown: Unknown[];
}

interface ReadFile {
  file: ChangedFile;
  lines: DocumentLine[];
  keepsComments?: boolean;
  /** Why its content is not shown. */
  unread?: string;
}

const MOST_FILES = 1000;
const MOST_PARTS = 20;
/** Of a request, what must be left for the change. */
const LEAST_SHARE = 0.2;
const SMALLER = 'Judge it commit by commit with --base and --head, or give the seat a larger `context`.';

async function readFile({ reader }: Evidence, file: ChangedFile, withheld: string | undefined): Promise<ReadFile> {
  if (withheld) return { file, lines: [], unread: withheld };
  const [before, after] = [await showFile(reader, file.before), await showFile(reader, file.after)];
  if (before.unread !== undefined) return { file, lines: [], unread: before.unread };
  if (after.unread !== undefined) return { file, lines: [], unread: after.unread };
  return { file, lines: markChanges(before.lines, after.lines), keepsComments: after.keepsComments };
}

async function readBlanked(reader: ChangeReader, path: string, withheld: string | undefined): Promise<MaskedFile> {
  const version = await reader.after.find(path);
  if (!version) return { unread: 'not in the project' };
  const shown = withheld ? { unread: withheld } : await showFile(reader, version);
  if (shown.unread !== undefined) return { unread: `kept back, as ${shown.unread}` };
  return { text: shown.lines.map(({ text }) => text).join('\n') };
}

const isEdited = ({ lines }: ReadFile): boolean => lines.some(({ mark }) => mark !== undefined);

function listed(read: ReadFile): string {
  const { file, unread } = read;
  const isSame = file.before?.id === file.after?.id || !file.before || !file.after;
  const remark = unread ? `; not shown, as ${unread}` : isEdited(read) || isSame ? '' : '; only comments or layout';
  return `file ${file.path}: ${whatHappenedTo(file)}${remark}`;
}

function tooLarge(parts: PromptDocument[][], common: number, room: number): Unknown[] {
  if (room - common < room * LEAST_SHARE)
    return [
      {
        reason: `The person's words and the list of changed files alone come to about ${common} tokens, and the seat has room for ${room}.`,
        next: 'Give the seat a larger `context`, or give the request with --ask.',
      },
    ];
  const isOverfull = parts.some((part) => part.reduce((sum, document) => sum + tokensOf(document), 0) > room);
  if (isOverfull) return [{ reason: 'One line of the change is more than the seat has room for.', next: SMALLER }];
  const reason = `The change needs ${parts.length} requests, and the limit is ${MOST_PARTS}.`;
  return parts.length > MOST_PARTS ? [{ reason, next: SMALLER }] : [];
}

export async function assembleBrief(evidence: Evidence, roomTokens: number): Promise<Brief> {
  const { change, reader, contract, measured = [] } = evidence;
  const turns = await readTurns(evidence);
  const withheld = withholder(evidence, wordsIn(withProposals(turns)));
  const shelf = { reader, read: (path: string) => readBlanked(reader, path, withheld(path)) };
  const shared = { turns, lookUp: (request: LookUp) => lookUp(shelf, request) };
  if (change.files.length > MOST_FILES) {
    const reason = `The change has ${change.files.length} files, and a model is shown at most ${MOST_FILES}.`;
    return { ...shared, common: [], parts: [], leftOut: [], details: [], unknown: [{ reason, next: SMALLER }] };
  }
  const files: ReadFile[] = [];
  for (const file of change.files)
    files.push(await readFile(evidence, file, pathsOf(file).map(withheld).find(Boolean)));
  const names = await measureNames(evidence, shelf);
  const shown = files.filter(isEdited);
  const work = await Promise.all(shown.map(({ file, lines }) => fileDocument(reader, file, lines)));
  const common = [
    ...withProposals(turns),
    ...recordDocument('contract', contract ? await reader.masker.mask(contractText(contract)) : ''),
    ...recordDocument(
      'measured',
      await reader.masker.mask(measuredText(measured, [...files.map(listed), ...names.rows])),
    ),
  ];
  const commonTokens = common.reduce((sum, document) => sum + tokensOf(document), 0);
  const room = Math.max(roomTokens - commonTokens, roomTokens * LEAST_SHARE);
  const parts = shareOut([...work, ...names.documents], room).map((share) => [...common, ...share]);
  const asWritten = shown.filter(({ keepsComments }) => keepsComments).map(({ file }) => file.path);
  return {
    ...shared,
    common,
    parts,
    leftOut: files.flatMap(({ file, unread }) =>
      unread ? { item: file.path, reason: `a model saw only its name, as ${unread}` } : [],
    ),
    details: [
      ...(parts.length > 1 ? [`the change was split into ${parts.length} parts`] : []),
      ...(asWritten.length > 0
        ? [`sent as written, since no kind of comment is known for them: ${listOf(asWritten)}`]
        : []),
    ],
    unknown: tooLarge(parts, commonTokens, roomTokens),
  };
}
