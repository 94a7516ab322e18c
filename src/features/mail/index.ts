export { addMail } from './command.ts';
export { mailEntries } from './entries.ts';
export { mailboxName } from './holder.ts';
export { mailFor } from './hook.ts';
export { collectMail } from './hook-delivery.ts';
export { mailTools } from './mcp-tool.ts';
export { mailPage } from './page.ts';
export { unansweredMail } from './reviews.ts';
export { stateOf, takenMailboxes } from './subjects.ts';
