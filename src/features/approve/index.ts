export { addApprove } from './command.ts';
export { readBackIn } from './hook.ts';
export { listWaiting } from './terminal.ts';
