// `verify` is run after every change, so it has a bundle of its own too.
import { addVerify } from '../features/verify/index.ts';
import { runProgram } from './program.ts';

runProgram({ 'Commands:': [addVerify] });
