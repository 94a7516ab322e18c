import { createHash } from 'node:crypto';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as esbuild from 'esbuild';
import { noticesFor } from './notices.mjs';
import { packGrammars } from './pack-grammars.mjs';
import { pastIndexes } from './past-indexes.mjs';

const metafiles = [];
async function build(options) {
  metafiles.push((await esbuild.build({ ...options, metafile: true })).metafile);
}

const shared = { bundle: true, platform: 'node', target: 'node20', logLevel: 'warning', plugins: [pastIndexes] };

// The maps are for READBACK_DEBUG. No bundle names its own, so Node never reads one.
const minified = { minify: true, sourcemap: 'external', sourcesContent: false };

const sources = readdirSync('src', { recursive: true }).map((path) => join('src', path));

// These run inside the project's own test processes, so each stands alone.
const injected = sources.filter((path) => /\/injected\/[^/]+\.\w+$/.test(path));

mkdirSync('dist/injected', { recursive: true });
for (const path of injected.filter((file) => !/\.[cm]?ts$/.test(file)))
  cpSync(path, join('dist/injected', basename(path)));
for (const [extension, format, output] of [
  ['.cts', 'cjs', '.cjs'],
  ['.mts', 'esm', '.mjs'],
]) {
  await build({
    ...shared,
    entryPoints: injected
      .filter((file) => file.endsWith(extension))
      .map((path) => ({ in: path, out: basename(path, extension) })),
    outdir: 'dist/injected',
    format,
    outExtension: { '.js': output },
  });
}

// Libraries are bundled, since start-up time is mostly the finding and reading of files. Native ones load at run time.
const product = {
  ...shared,
  alias: { '@secretlint/profiler': './src/platform/secrets/no-profiler.ts' },
  mainFields: ['module', 'main'],
};

const bundles = {
  main: 'src/cli/main.ts',
  verify: 'src/cli/verify-main.ts',
  watch: 'src/cli/watch-main.ts',
  turn: 'src/hook/turn.ts',
};

await build({
  ...product,
  entryPoints: bundles,
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  ...minified,
  // A script that the launcher compiles cannot call `import()`.
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__filename' },
});
await build({
  ...product,
  entryPoints: sources
    .filter((path) => path.endsWith('.bundle.ts'))
    .map((path) => ({ in: path, out: basename(path, '.bundle.ts') })),
  outdir: 'dist/libraries',
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  ...minified,
  define: { 'import.meta.url': '__filename' },
});
await build({
  ...shared,
  entryPoints: ['src/features/run/temporal/workflow.ts'],
  outfile: 'dist/workflows.cjs',
  format: 'cjs',
  external: ['@temporalio/workflow'],
});
for (const name of readdirSync('dist')) if (name.includes('.cache')) rmSync(join('dist', name), { force: true });
const hash = createHash('sha256');
for (const name of Object.keys(bundles)) hash.update(readFileSync(`dist/${name}.cjs`));
// The launcher's list of agents holds only each one's hook-facts.ts. To import any other name from it fails the build.
const hookFactsOnly = {
  name: 'hook-facts-only',
  setup({ onLoad }) {
    const files = sources.filter((path) => /^src\/agents\/[^/]+\/hook-facts\.ts$/.test(path)).sort();
    const imports = files.map((path, index) => `import { hookFacts as facts${index} } from '../../${path}';`);
    const list = `export const HOOK_FACTS = [${files.map((_, index) => `facts${index}`)}];`;
    onLoad({ filter: /\/src\/agents\/list\.ts$/ }, () => ({ contents: [...imports, list].join('\n') }));
  },
};
await build({
  ...shared,
  plugins: [hookFactsOnly, ...shared.plugins],
  entryPoints: { cli: 'src/cli/launch.ts', check: 'src/hook/check-main.ts' },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  ...minified,
  define: { BUNDLE_HASH: JSON.stringify(hash.digest('hex').slice(0, 16)) },
});
chmodSync('dist/cli.cjs', 0o755);

await build({
  ...product,
  entryPoints: ['src/index.ts'],
  outfile: 'dist/index.js',
  format: 'esm',
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
});

writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(metafiles, packGrammars()));
