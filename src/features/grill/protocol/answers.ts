import type { GrillEvent } from './debate.ts';
import type { Step } from './protocol.ts';

export type Question = Extract<Step, { question: string }>;

const NOTHING =
  /^(|-|ok(ay)?|fine|skip|pass|(no,? )?(nothing( else| more)?|none|thanks)|n\/a|no changes?|no concerns?|looks good|lgtm|없(어|어요|음|다|습니다)|なし|ない|特になし|ありません|没有|沒有|无)$/;
const YES = /^(y|yes|yep|yeah|sure|(yes,? )?(i )?(agree|do)|agreed|네|예|응|동의(해|해요|합니다)?|はい|是的?|对|同意)$/;
const NO = /^(n|no|nope|아니(요|오)?|いいえ)$/;
const KILL = /^kill( it| the idea)?$|^kill\s*[:,]/;

/**
 * Only a bare yes or nothing counts as no concern, so no reservation is read away. Undefined when a choice was asked
 * for and none was made.
 */
export function readAnswer(question: Question, given: string): GrillEvent | undefined {
  const text = given.trim();
  const bare = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s.!。]+$/, '');
  if (KILL.test(bare)) return { type: 'kill', text };
  if (question.type === 'decide') {
    if (/^accept( it)?$/.test(bare)) return { type: 'decide', choice: 'accept' };
    return question.mayExtend && /^extend( it| to 7)?$/.test(bare) ? { type: 'decide', choice: 'extend' } : undefined;
  }
  if (bare.endsWith('?')) return { type: 'ask', text, is: 'question' };
  const isContent = NOTHING.test(bare) || (question.expects === 'agreement' ? YES : NO).test(bare);
  return { type: 'ask', text, is: isContent ? 'nothing' : 'concern' };
}
