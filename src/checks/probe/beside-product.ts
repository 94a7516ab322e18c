import { posix } from 'node:path';
import type { FileVersion } from '../../core/change.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { formatOf } from '../../tools/manifests/formats.ts';

const BY_PATH =
  /^(docs?|tools|hack|build|ci|xtask|buildSrc|\.[^/]+)\/|^(?!(.*\/)?(src|lib)\/)(.*\/)?scripts?\/|(^|\/)(_?examples?|bench(es|marks?)?|vendor|third_party)\/|(^|\/)(setup\.py|build\.rs|(gulp|grunt|nox|fab|mage)file\.\w+)$|\.(config|stories)\.\w+$/i;
const OUTSIDE_THE_BUILD = /^\/\/go:build (ignore|tools|mage)\b/m;
const STARTS_THE_PRODUCT = /^(start|dev|serve|run|cli|app|server|watch)\b/;
const MOST_USERS = 20;

/** A script, a make target or a CI step runs the file, and no code uses it. */
async function isOnlyRunAsTool(reader: ChangeReader, path: string): Promise<boolean> {
  const { base, name } = posix.parse(path);
  const starters: string[] = [];
  const users = (await filesMentioning(reader.repository, reader.after.id, [base])).filter((user) => user !== path);
  for (const user of users.slice(0, MOST_USERS)) {
    const format = formatOf(user);
    if (!format) continue;
    const text = (await reader.after.read(user)) ?? '';
    const { readSettings } = await import('../../tools/manifests/read-settings.ts');
    const { scripts } = await readSettings(user, format, text).catch(() => ({ scripts: [] }));
    const isStarted = (word: string): boolean =>
      [word, posix.join(posix.dirname(user), word)].map(posix.normalize).includes(path);
    starters.push(
      ...scripts.flatMap((script) =>
        script.commands.some(({ words }) => words.slice(0, 3).some(isStarted)) ? script.name : [],
      ),
    );
  }
  if (starters.length === 0 || starters.some((starter) => STARTS_THE_PRODUCT.test(starter))) return false;
  const imports = [`/${base}`, `/${name}'`, `/${name}"`, `import ${name}`, `${name} import`];
  const importers = await filesMentioning(reader.repository, reader.after.id, imports);
  return !importers.some((user) => user !== path && ['source', 'test'].includes(reader.roleOf(user)));
}

/** Code that tests are not meant to reach. */
export async function isBesideProduct(reader: ChangeReader, version: FileVersion): Promise<boolean> {
  const { path } = version;
  if (BY_PATH.test(path) && !path.includes('src/main/')) return true;
  return OUTSIDE_THE_BUILD.test((await reader.text(version)) ?? '') || isOnlyRunAsTool(reader, path);
}
