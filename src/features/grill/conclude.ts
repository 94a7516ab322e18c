import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { signatureFinding } from '../../checks/contract/signature.ts';
import { messageOf, ReadbackError } from '../../core/errors.ts';
import { requestFor } from '../../services/approvals/findings.ts';
import { isRunByAgent } from '../../services/approvals/presence.ts';
import { approvalOf, type Request, recordApproval } from '../../services/approvals/requests.ts';
import type { Project } from '../../services/project.ts';
import { parseContract } from '../../services/settings/schema.ts';
import { contractText } from './contract.ts';
import { addLessons } from './dossier/constitution.ts';
import { type Ending, isKill } from './protocol/protocol.ts';
import { type GrillResult, resultOf } from './protocol/result.ts';
import type { Grilling } from './store.ts';

export interface Concluded extends GrillResult {
  files: { markdown: string; json: string };
  contract?: { file: string; code: string; isSigned: boolean; isSignedNow?: boolean };
  /** The entries that the person let into the constitution just now. */
  learned?: { file: string; ids: string[] };
}

/** A person at a terminal. */
interface Consent {
  sign(request: Request): Promise<boolean>;
  learn(lesson: string): Promise<boolean>;
}

export interface Conclusion {
  /** The folder for the files. */
  out?: string;
  markdownOf(result: GrillResult): string;
  onResult?(result: GrillResult): void;
  consent?: Consent;
}

/** A draft that is there already may have been edited, and is left as it is. */
function writeFiles(folder: string, result: GrillResult, markdown: string, draft: string | undefined): string {
  try {
    mkdirSync(folder, { recursive: true });
    const stem = join(realpathSync(folder), result.id);
    writeFileSync(`${stem}.md`, markdown);
    writeFileSync(`${stem}.json`, `${JSON.stringify(result, null, 2)}\n`);
    if (draft && !existsSync(`${stem}.yaml`)) writeFileSync(`${stem}.yaml`, draft);
    return stem;
  } catch (error) {
    throw new ReadbackError(
      `The result cannot be written to ${folder} (${messageOf(error)}). It is saved: run \`readback grill --resume ${result.id} --out FOLDER\`.`,
    );
  }
}

/** Writes the result and the draft contract, and asks for the two things that only a person can give. */
export async function conclude(
  project: Project,
  { opening: { id, idea }, debate, result: recorded }: Grilling,
  ending: Ending,
  { out, markdownOf, onResult, consent }: Conclusion,
): Promise<Concluded> {
  const journal = project.journal();
  const result = recorded ?? resultOf(id, idea, debate, ending);
  journal.transaction(() => journal.latest('grill-result', id) ?? journal.append('grill-result', id, result));
  const draft = isKill(ending) ? undefined : contractText(result, debate);
  const stem = writeFiles(out ?? join(project.stateFolder, 'grills'), result, markdownOf(result), draft);
  const concluded: Concluded = { ...result, files: { markdown: `${stem}.md`, json: `${stem}.json` } };
  onResult?.(result);
  const person = isRunByAgent() ? undefined : consent;
  if (draft) {
    const file = `${stem}.yaml`;
    const request = requestFor(journal, signatureFinding(parseContract(readFileSync(file, 'utf8'), file), 'block'));
    // By this a draft still needs its signature once the key that says so has been taken out of it.
    if (journal.latest('draft', file)?.body.code !== request.code)
      journal.append('draft', file, { ...request, grilling: id });
    const wasSigned = approvalOf(journal, request.fingerprint) !== undefined;
    const isSignedNow = (!wasSigned && (await person?.sign(request))) || undefined;
    if (isSignedNow) recordApproval(journal, request, 'terminal');
    concluded.contract = { file, code: request.code, isSigned: wasSigned || isSignedNow === true, isSignedNow };
  }
  const lessons: string[] = [];
  for (const lesson of result.lessons) if (await person?.learn(lesson)) lessons.push(lesson);
  if (lessons.length > 0) concluded.learned = addLessons(project.repository.root, lessons);
  return concluded;
}
