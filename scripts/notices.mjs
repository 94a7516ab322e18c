import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[sc]e|copying|notice|third[-_]?party)/i;
/** How a package that is itself a bundle, as the MCP SDK is, marks the code of others. */
const INLINED = /^\/\/#region .*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm;

function noticeOf(folder) {
  const { name, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').replaceAll('\r\n', '\n').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const by = author ? `By ${author.name ?? author}. ` : '';
  const named = `${by}It comes with no licence file. The terms are at https://spdx.org/licenses/${license}.html`;
  return [license ? `${name} (${license})` : name, ...(texts.length > 0 ? texts : [named])].join('\n\n');
}

function inlinedNotices(path) {
  const host = PACKAGE_FOLDER.exec(path)[0].split('node_modules/').at(-1);
  return [...new Set([...readFileSync(path, 'utf8').matchAll(INLINED)].map(([, name]) => name))].map((name) =>
    existsSync(join('node_modules', name))
      ? noticeOf(join('node_modules', name))
      : `${name}\n\nIt is part of ${host}, which does not pass on its licence.`,
  );
}

/** The licence of every package from which esbuild put code into a bundle, and of those that are `packed` whole. */
export function noticesFor(metafiles, packed) {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.entries(output.inputs))
    .flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 && PACKAGE_FOLDER.test(path) ? path : []));
  const folders = new Set([...packed, ...inputs.map((path) => PACKAGE_FOLDER.exec(path)[0])]);
  const notices = new Set([...[...folders].map(noticeOf), ...[...new Set(inputs)].flatMap(inlinedNotices)]);
  const sections = ['The bundles in this folder hold code from these packages.', ...[...notices].sort()];
  return `${sections.join(`\n\n${'='.repeat(80)}\n`)}\n`;
}
