import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
const within = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];

/** Folders count too, since that is where a removed file shows. */
function isBuilt() {
  const inputs = [...within('src'), ...within('scripts'), 'package.json', 'package-lock.json'];
  const [began, ended] = ['dist/main.cjs', 'dist/THIRD-PARTY-NOTICES.txt'].map(changedAt);
  return began <= ended && inputs.every((path) => changedAt(path) < began);
}

/** A build also empties V8's cache of the bundles, so none is made without need. */
export default function build() {
  if (!isBuilt()) execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}
