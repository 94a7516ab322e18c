// `watch` is added to every run of a job, so it has a small bundle of its own.
import { addWatch } from '../features/watch/index.ts';
import { runProgram } from './program.ts';

runProgram({ 'Commands:': [addWatch] });
