import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

/** Set by the build. V8 compares only the length of a cache's source. */
declare const BUNDLE_HASH: string;

const QUICK_SECONDS = 0.2;
const WORTHWHILE_GROWTH = 1.02;

/**
 * Runs one of the bundles beside this one. Compiling it takes longer than Node's own start, so V8's compiled form is
 * kept there too, one for each `use`. Node has a compile cache of its own only from version 22.
 */
export function loadBundle<Exports>(name: string, use: string): Exports {
  const { Script } = require('node:vm') as typeof import('node:vm');
  const bundle = `${__dirname}/${name}.cjs`;
  const cache = `${__dirname}/${[name, use, BUNDLE_HASH, process.versions.v8, process.arch].join('-')}.cache`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const source = `(function (require, module, __filename, __dirname) {\n${readFileSync(bundle, 'utf8')}\n})`;
  const script = new Script(source, { filename: bundle, lineOffset: -1, cachedData });
  const knownBytes = script.cachedDataRejected ? 0 : (cachedData?.length ?? 0);
  // At the end, it holds every function that has been used so far. A slow run may have used more.
  process.on('exit', () => {
    if (knownBytes > 0 && process.uptime() < QUICK_SECONDS) return;
    try {
      const compiled = script.createCachedData();
      if (compiled.length < knownBytes * WORTHWHILE_GROWTH) return;
      writeFileSync(`${cache}.${process.pid}`, compiled);
      renameSync(`${cache}.${process.pid}`, cache);
    } catch {
      // A read-only install just starts more slowly.
    }
  });
  const module = { exports: {} };
  script.runInThisContext()(require, module, bundle, __dirname);
  return module.exports as Exports;
}
