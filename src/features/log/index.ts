export { againCommand, approvedHtml, withLaterApprovals } from './approved.ts';
export { addLog } from './command.ts';
export { conversationLink, conversationPage, conversationsPage } from './conversation-page.ts';
export { journalPage, listedEntries, verdictsPage } from './page.ts';
export { standingBlocks } from './standing-blocks.ts';
export { entryText } from './text.ts';
