export { hasNews } from './has-news.ts';
export { beginTurn, checkInBackground, checkPush, endTurn, newsFor } from './hook.ts';
export type { Outgoing } from './push.ts';
