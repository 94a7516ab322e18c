import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ReadbackError } from '../core/errors.ts';
import { fingerprint } from '../core/fingerprint.ts';
import { grammarPath } from '../platform/package-files.ts';
import { stateHome } from '../platform/state.ts';

// As packages these five would add 215 MB to the install, so the build packs their libraries alone.

type Napi = typeof import('@ast-grep/napi');

/** With the name by which each library exports its grammar. */
export const PACKED_GRAMMARS: Record<string, string> = {
  csharp: 'tree_sitter_c_sharp',
  kotlin: 'tree_sitter_kotlin',
  php: 'tree_sitter_php',
  ruby: 'tree_sitter_ruby',
  swift: 'tree_sitter_swift',
};

const parsers = new Map<string, Napi>();

function writableOr(folder: string, other: () => string): string {
  try {
    accessSync(folder, constants.W_OK);
    return folder;
  } catch {
    return other();
  }
}

function placed(path: string, content: () => Buffer): string {
  if (existsSync(path)) return path;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, content());
  renameSync(`${path}.${process.pid}`, path);
  return path;
}

/** The addon takes grammars only once in a process, so each of these gets a copy of it. `load` has loaded the original. */
export function unpackedParser(grammar: string, load: NodeJS.Require): Napi {
  const known = parsers.get(grammar);
  if (known) return known;
  const packed = grammarPath(`${grammar}-${process.platform}-${process.arch}.gz`);
  const addon = Object.keys(load.cache).find((path) => /ast-grep-napi[^/]*\.node$/.test(path));
  if (!addon || !existsSync(packed))
    throw new ReadbackError(
      `Readback has no ${grammar} grammar for this system. It supports Linux and macOS, on x64 and arm64.`,
    );
  const parent = writableOr(dirname(packed), () => join(stateHome(), 'grammars'));
  const folder = join(
    parent,
    `${grammar}-${fingerprint(statSync(packed).size, statSync(addon).size).slice(0, 8)}.cache`,
  );
  const napi = load(placed(join(folder, 'parser.node'), () => readFileSync(addon))) as Napi;
  const libraryPath = placed(join(folder, 'grammar.so'), () => gunzipSync(readFileSync(packed)));
  napi.registerDynamicLanguage({
    [grammar]: { libraryPath, extensions: [], languageSymbol: PACKED_GRAMMARS[grammar] },
  });
  parsers.set(grammar, napi);
  return napi;
}
