import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const shared = { bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

// Probes run inside the project's own test processes, so each stands alone.
const probes = readdirSync('src', { recursive: true })
  .filter((path) => /(^|\/)probes\/[^/]+\.\w+$/.test(path))
  .map((path) => join('src', path));

mkdirSync('dist/probes', { recursive: true });
for (const path of probes.filter((probe) => !/\.[cm]?ts$/.test(probe))) cpSync(path, join('dist/probes', basename(path)));
for (const [extension, format, output] of [['.cts', 'cjs', '.cjs'], ['.mts', 'esm', '.mjs']]) {
  await build({
    ...shared,
    entryPoints: probes.filter((probe) => probe.endsWith(extension)).map((path) => ({ in: path, out: basename(path, extension) })),
    outdir: 'dist/probes',
    format,
    outExtension: { '.js': output },
  });
}
