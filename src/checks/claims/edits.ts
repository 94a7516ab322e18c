import { AGENTS, foldersOf } from '../../agents/list.ts';
import type { Edit } from '../../agents/transcripts/transcript.ts';
import { roleOf } from '../../tools/file-roles.ts';

const DOCUMENT = /\.(mdx?|rst|adoc|txt|log|out|png|jpe?g|gif|svg|pdf|bak|orig|patch|diff)$|(^|\/)\.git(ignore|keep)$/i;
const TOOL_FOLDER = new RegExp(
  `(^|/)(\\.(git|github|vscode|idea|cursor)|${foldersOf(AGENTS)})/(?!worktrees/|workspace[/-])`,
);
const SETTINGS = /\.(json[c5]?|ya?ml|toml|ini|cfg|sh|mod|proto|graphql|prisma|xml)$|(^|\/)\.env[.\w]*$/;
/** A comment that a compiler, linter or runner obeys. */
const DIRECTIVE =
  /eslint|biome-ignore|@ts-|nolint|noqa|type: ?ignore|pylint|pragma|go:\w|\+build|-environment|^#!|>>>|```/;

/** Whether the result of a run can depend on the file. `path` is from the project's folder. */
export function isCode(path: string): boolean {
  const role = roleOf(path);
  if (TOOL_FOLDER.test(path) || role === 'prose') return false;
  if (role === 'support') return !/\.(md|log)$/.test(path);
  return role !== 'other' || (SETTINGS.test(path) && !DOCUMENT.test(path));
}

function withoutComments(text: string, path: string): string {
  const usesHash = /\.(py|rb|sh|ya?ml|toml|exs?)$/.test(path);
  const [wholeLine, trailing] = usesHash
    ? [/^\s*#/, / # [^'"]*$/]
    : [/^\s*(\/\/|\/\*(?!.*\*\/\s*\S)|\*( |\/?$))/, / \/\/ [^'"`]*$/];
  return text
    .split('\n')
    .map((line) =>
      line.length > 500 || DIRECTIVE.test(line) ? line : wholeLine.test(line) ? '' : line.replace(trailing, ''),
    )
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
}

export function changesOnlyComments({ how, path, removed, added }: Edit): boolean {
  if (how !== 'changed' || (removed === undefined && added === undefined)) return false;
  return withoutComments(removed ?? '', path) === withoutComments(added ?? '', path);
}
