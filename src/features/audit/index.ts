export { addAudit } from './command.ts';
