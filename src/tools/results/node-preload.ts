import { addHook, installProbe } from './hooks.ts';
import type { Stage } from './runner.ts';

/** Loads one small file into every Node process of the command, which recognises the JavaScript runners. */
export function installNodePreload(stage: Stage): void {
  const path = installProbe(stage, 'node-preload.cjs');
  addHook(stage, 'NODE_OPTIONS', ' ', `--require "${path.replace(/["\\]/g, '\\$&')}"`);
  // A task runner that replays a cached log starts no test runner at all.
  stage.env.TURBO_FORCE = 'true';
  stage.env.NX_SKIP_NX_CACHE = 'true';
  stage.env.NX_DAEMON = 'false';
  stage.env.WIREIT_CACHE = 'none';
}
