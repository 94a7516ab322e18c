export { hasNews } from './has-news.ts';
export { answerPrePush, beginTurn, checkInBackground, checkPush, endTurn, newsFor } from './hook.ts';
export type { Outgoing } from './push.ts';
