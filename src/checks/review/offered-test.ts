import { join, posix } from 'node:path';
import { statsOf } from '../../platform/disk.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { OfferedTest } from './prompt.ts';

const MOST_CHARACTERS = 50_000;
const MOST_PATH_CHARACTERS = 250;
/** Rules out `..`, `.git` and a leading dash. */
const PLAIN_NAME = /^[\p{L}\p{N}_@][\p{L}\p{N}_@.+-]*$/u;
const RUNNER_CALL =
  /^(node|npx|npm|pnpm|yarn|python3?|pytest|go|cargo|mvn|gradle|\.\/(mvnw|gradlew))( [\w@./:=,+-]+)*$/;

/** Why the file may not be added to the change's tree, if it may not. */
export async function objectionTo(reader: ChangeReader, { path, content }: OfferedTest): Promise<string | undefined> {
  const names = path.split('/');
  if (path.length > MOST_PATH_CHARACTERS || !names.every((name) => PLAIN_NAME.test(name) && name !== 'node_modules'))
    return 'its path is not a plain one inside the project';
  const paths = names.map((_, depth) => names.slice(0, depth + 1).join('/'));
  // Git would put a folder in place of a file or a link that lies on the way.
  const taken = await Promise.all(paths.map((each) => reader.after.find(each)));
  const isFolder = (await reader.after.list(path)).length > 0;
  if (isFolder || taken.some(Boolean) || statsOf(join(reader.repository.root, path)))
    return 'it would replace something that exists';
  if (roleOf(path) !== 'test' || posix.basename(path) === '__init__.py') return 'its path is not that of a test file';
  return content.length > MOST_CHARACTERS ? `it is longer than ${MOST_CHARACTERS} characters` : undefined;
}

/** The reviewer's own command, if it is one call of a test runner with no shell syntax. */
export function plainCommand({ command }: OfferedTest): string | undefined {
  return command && RUNNER_CALL.test(command.trim()) ? command.trim() : undefined;
}
