export { addApprove } from './command.ts';
export { readBackIn, scheduleIn } from './hook.ts';
export { listWaiting } from './terminal.ts';
