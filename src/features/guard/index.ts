export { guardCall } from './hook.ts';
export { needsGuard } from './needs-guard.ts';
export { findHazards } from './rules/index.ts';
export { withoutCredentials } from './rules/outside/credentials.ts';
export type { GuardContext, Hazard } from './rules/rule.ts';
export { mayNeedGuard } from './triggers.ts';
