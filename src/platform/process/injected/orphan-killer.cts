// Runs only when Readback has died while a program of its own was at work.
import processTree = require('../tree.ts');

processTree.endTree(JSON.parse(process.argv[2] ?? ''));
