export { type Classified, classify, type Delegation, kindByName } from '../../tools/commands/classify.ts';
export { readScript, type ShellOptions } from './script.ts';
export { programOf } from './wrappers.ts';
