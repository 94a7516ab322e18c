import * as turn from '../../src/hook/turn.ts';

/** Stands in for src/platform/bundles.ts, which works only inside a build. */
export const loadBundle = (name) => ({ turn })[name];
