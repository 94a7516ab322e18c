export { addLog } from './command.ts';
export { conversationLink, conversationPage, conversationsPage } from './conversation-page.ts';
export { journalPage, listedEntries, verdictsPage } from './page.ts';
export { entryText } from './text.ts';
