import { readFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';

const IMPORT = /^import \{([^}]*)\} from '(\.[^']*\/index\.ts)';/gm;
const REEXPORT = /^export \{([^}]*)\} from '([^']+)';/gm;
const FEATURE_INDEX = /\/src\/features\/[^/]+\/index\.ts$/;

const valuesIn = (list) => list.split(',').flatMap((name) => (/^\s*(type\s|$)/.test(name) ? [] : name.trim()));

function directImports(statement, list, index) {
  const exported = [...readFileSync(index, 'utf8').matchAll(REEXPORT)];
  const imports = valuesIn(list).map((name) => {
    const file = exported.find(([, names]) => valuesIn(names).includes(name.split(' ')[0]))?.[2];
    if (!file) throw new Error(`${index} does not export ${name} from another file.`);
    return `import { ${name} } from ${JSON.stringify(join(dirname(index), file))};`;
  });
  // The line breaks stay, for the source map.
  return imports.join(' ') + statement.replace(/[^\n]/g, '');
}

/**
 * Points each import from a feature's index at the file that holds the name. Otherwise one name would load, and start,
 * all that the feature offers, on the hook's fast path too.
 */
export const pastIndexes = {
  name: 'past-indexes',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      if (!path.startsWith(resolve('src') + sep)) return undefined;
      const contents = readFileSync(path, 'utf8').replace(IMPORT, (statement, list, from) => {
        const index = resolve(dirname(path), from);
        return FEATURE_INDEX.test(index) ? directImports(statement, list, index) : statement;
      });
      return { contents, loader: 'ts' };
    });
  },
};
