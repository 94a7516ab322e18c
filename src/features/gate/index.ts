export { beginTurn, endTurn } from './hook.ts';
