import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[sc]e|copying|notice|third[-_]?party)/i;

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').replaceAll('\r\n', '\n').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  return { title: `${name} ${version}`, license, author: author?.name ?? author, texts };
}

/** The licence of every package from which esbuild put code into a bundle. */
export function noticesFor(metafiles) {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.entries(output.inputs).filter(([, { bytesInOutput }]) => bytesInOutput > 0));
  const folders = new Set(inputs.flatMap(([path]) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const notices = new Map([...folders].map(noticeOf).map((notice) => [notice.title, notice]));
  const sections = [...notices.keys()].sort().map((key) => {
    const { title, license, author, texts } = notices.get(key);
    const named = `It comes with no licence file, and names ${license}${author ? `, by ${author}` : ''}.`;
    return [`${title}${license ? ` (${license})` : ''}`, ...(texts.length > 0 ? texts : [named])].join('\n\n');
  });
  return `${['The bundles in this folder hold code from these packages.', ...sections].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}
