export { type Classified, classify, type Delegation, kindByName } from './classify.ts';
export { readScript, type ShellOptions, type ShellScript } from './script.ts';
export { programOf } from './wrappers.ts';
