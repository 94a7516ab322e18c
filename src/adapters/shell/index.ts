export { type Classified, classify, type Delegation, kindByName } from './classify.ts';
export { readScript, type ShellOptions } from './script.ts';
export { programOf } from './wrappers.ts';
