import { setTimeout as sleep } from 'node:timers/promises';
import { isReadable } from '../../transcripts/files.ts';
import { asObject, asTime } from '../../transcripts/json.ts';
import { recordsOf } from '../../transcripts/records.ts';
import { messageIn } from './index.ts';

const PATIENCE_MS = 5000;
const POLL_MS = 50;
const OTHER_RECORDS = /^\{"type":"(?!user\.message|assistant\.message|session\.task_complete|hook\.start)/;

/** Undefined unless the file has come as far as that stop. */
function messageBefore(file: string, stoppedAt: number): string | undefined {
  if (!isReadable(file)) return undefined;
  let message = '';
  for (const { record } of recordsOf(file, { records: 0, unknownRecords: 0 }, OTHER_RECORDS)) {
    if (record.agentId) continue;
    if (asObject(record.data).hookType === 'agentStop' && (asTime(record.timestamp) ?? 0) >= stoppedAt) return message;
    message = record.type === 'user.message' ? '' : (messageIn(record) ?? message);
  }
  return undefined;
}

/** It writes its transcript in batches, so as a stop begins the file may still end in an earlier message. */
export async function lastMessage(file: string, stoppedAt: number): Promise<string | undefined> {
  for (const started = Date.now(); ; await sleep(POLL_MS)) {
    const isLastTry = Date.now() - started > PATIENCE_MS;
    const message = messageBefore(file, stoppedAt);
    if (message !== undefined || isLastTry) return message;
  }
}
