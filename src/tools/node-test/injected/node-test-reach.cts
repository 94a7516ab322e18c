// Loaded into the process of one test file, before it.
import fs = require('node:fs');
import reach = require('../../results/injected/shared/reach-recorder.ts');

const file: string = fs.realpathSync(process.argv[1] ?? '');
const recorder: reach.ReachRecorder | undefined = reach.ReachRecorder.start(__dirname, 'functions')?.watchOutside();
process.on('exit', () => recorder?.write(file));
