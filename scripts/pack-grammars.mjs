import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

const GRAMMARS = ['csharp', 'kotlin', 'php', 'ruby', 'swift'];
const SYSTEMS = {
  'linux-x64': 'Linux-X64',
  'linux-arm64': 'Linux-ARM64',
  'darwin-x64': 'macOS-X64',
  'darwin-arm64': 'macOS-ARM64',
};

/** Packs what src/languages/packed-grammars.ts unpacks, and gives the packages' folders. */
export function packGrammars() {
  mkdirSync('dist/grammars', { recursive: true });
  return GRAMMARS.map((name) => {
    const folder = `node_modules/@ast-grep/lang-${name}`;
    for (const [system, prebuild] of Object.entries(SYSTEMS)) {
      const [from, to] = [`${folder}/prebuilds/prebuild-${prebuild}/parser.so`, `dist/grammars/${name}-${system}.gz`];
      if (!existsSync(to) || statSync(to).mtimeMs < statSync(from).ctimeMs)
        writeFileSync(to, gzipSync(readFileSync(from)));
    }
    return folder;
  });
}
