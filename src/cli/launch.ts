#!/usr/bin/env node
// Compiling the bundle takes longer than Node's own start, so V8's compiled form is kept beside it, one for each command.
// Node has a compile cache of its own only from version 22.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** Set by the build. V8 compares only the length of a cache's source. */
declare const BUNDLE_HASH: string;

const bundle = `${__dirname}/main.cjs`;
const words = process.argv.filter((word) => /^(verify|--static)$/.test(word));
const cache = `${__dirname}/${[BUNDLE_HASH, process.versions.v8, process.arch, ...new Set(words)].join('-')}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(`(function (require, __filename) {${readFileSync(bundle, 'utf8')}\n})`, {
  filename: bundle,
  cachedData,
});

// At the end, it holds every function that the command used.
process.on('exit', (code) => {
  if (cachedData || code !== 0) return;
  try {
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // A read-only install just starts more slowly.
  }
});
script.runInThisContext()(require, bundle);
