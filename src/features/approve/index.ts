export { addApprove } from './command.ts';
export { isFromPerson, readBackIn, scheduleIn } from './hook.ts';
export { listWaiting } from './terminal.ts';
