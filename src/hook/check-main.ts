// The process that the gate starts to run a turn's tests. Its order comes as JSON on standard input.
import { readFileSync } from 'node:fs';
import { loadBundle } from '../platform/bundles.ts';

void loadBundle<typeof import('./turn.ts')>('turn', 'check').handleCheck(JSON.parse(readFileSync(0, 'utf8')));
