export { guardCall } from './hook.ts';
export { mayLose, needsGuard } from './needs-guard.ts';
export { findHazards } from './rules/index.ts';
export type { GuardContext, Hazard } from './rules/rule.ts';
export { mayNeedGuard, mayWrite } from './triggers.ts';
