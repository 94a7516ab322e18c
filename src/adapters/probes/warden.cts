// Runs only when Readback has died while a program of its own was at work.
import { endTree } from '../process-tree.ts';

endTree(JSON.parse(process.argv[2] ?? ''));
