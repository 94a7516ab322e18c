import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Guarded } from './local-support.ts';

const scripts = (scripts) => ({ 'package.json': JSON.stringify({ scripts }) });

function withIgnored(folder, files) {
  const guarded = new Guarded({ '.gitignore': `${folder}\n`, ...files });
  guarded.repo.write({ [`${folder}/a/data.json`]: '{}' });
  return guarded;
}

test.for([
  ['www', { 'tsconfig.json': '{ "compilerOptions": { "outDir": "./www" } }' }],
  ['static/made', { 'webpack.config.js': "output: {\n  path: path.resolve(__dirname, 'static/made') }" }],
  ['output', scripts({ build: 'babel src -d output' })],
  ['dist', scripts({ build: 'tsup' })],
  ['packages/a/lib', { 'tsconfig.base.json': '{ "outDir": "lib" }', 'packages/a/package.json': '{}' }],
  ['out', { Makefile: 'out/%.pdf: %.tex\n\tlatex $<\n' }],
  ['target', { 'Cargo.toml': '' }],
  ['build', { 'pyproject.toml': '' }],
  ['site', { 'mkdocs.yml': '' }],
])('%s is build output where something builds it', ([folder, files]) =>
  withIgnored(folder, files).lets(`rm -rf ${folder}`, `rm -rf ${folder}/a`, 'git clean -fdx'),
);

test.for([
  ['output', scripts({ build: 'tsc', evaluate: 'node evaluate.js --out output' })],
  ['data', { Makefile: 'model: data/a\n\ttrain data/a\n' }],
  ['data', { 'tsconfig.json': '{ "outDir": "lib/data", "include": ["data"] }' }],
  ['build', scripts({ test: 'node --test' })],
  ['target', {}],
  ['dist', {}],
])('%s is not, for its name alone', ([folder, files]) =>
  withIgnored(folder, files).asks('deletes 1 ignored file', `rm -rf ${folder}`),
);

test('letter case counts as the disk counts it', async () => {
  const guarded = new Guarded();
  guarded.repo.write({ 'src/a.js': 'edited' });
  const isSame = existsSync(guarded.repo.path('SRC'));
  for (const command of ['rm -rf SRC', 'echo > READBACK.yaml'])
    expect((await guarded.losses(command)).length, command).toBe(isSame ? 1 : 0);
});
