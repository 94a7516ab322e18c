import { createRequire } from 'node:module';
import type { Node } from './language.ts';
import { PACKED_GRAMMARS, unpackedParser } from './packed-grammars.ts';

type Napi = typeof import('@ast-grep/napi');

const LOADED_SEPARATELY = ['python', 'go', 'rust', 'java'];
const load = createRequire(import.meta.url);
let napi: Napi | undefined;
let registered = false;

function parserFor(grammar: string): Napi {
  napi ??= load('@ast-grep/napi') as Napi;
  if (Object.hasOwn(PACKED_GRAMMARS, grammar)) return unpackedParser(grammar, load);
  if (!registered && LOADED_SEPARATELY.includes(grammar)) {
    // Only the first call in a process counts, so it names them all.
    napi.registerDynamicLanguage(
      Object.fromEntries(LOADED_SEPARATELY.map((name) => [name, load(`@ast-grep/lang-${name}`)])),
    );
    registered = true;
  }
  return napi;
}

export function parse(grammar: string, text: string): Node {
  return parserFor(grammar).parse(grammar, text).root();
}

/** Parses on another thread. */
export async function parseAside(grammar: string, text: string): Promise<Node> {
  return (await parserFor(grammar).parseAsync(grammar, text)).root();
}
