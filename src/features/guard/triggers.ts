import { dirname } from 'node:path';
import { HOOK_FACTS } from '../../agents/list.ts';
import { OUTSIDE_TRIGGER } from './outside-triggers.ts';

// The hook's fast path asks these before it loads a parser. Each expression runs in linear time.

/** Git's own commands. Any other word may be an alias. */
export const GIT_VERBS = {
  /** Harmless, or guarded only with certain options. */
  everyday:
    'add|am|apply|archive|bisect|blame|branch|bundle|cat-file|check-\\w+|cherry(?:-pick)?|clone|commit(?:-tree)?|config|count-objects|describe|diff(?:-\\w+)?|fetch|for-each-ref|format-patch|fsck|gc|grep|hash-object|help|init|lfs|log|ls-\\w+|merge(?:-\\w+)?|mv|name-rev|notes|pull|range-diff|rebase|reflog|remote|rev-\\w+|revert|shortlog|show(?:-\\w+)?|stash|status|submodule|symbolic-ref|tag|version|worktree',
  guarded: 'reset|checkout(?:-index)?|restore|switch|clean|push|rm|read-tree|update-ref|prune|filter-(?:branch|repo)',
} as const;

const DELETES = /(?<![\w-])(g?rm|mv|unlink|rimraf|del-cli|shred|srm|rsync)(?![\w-])|\s-delete\b/;
const GIT = /\bgit\b/;
const GIT_OPTIONS = '(?:(?:-[cC]|--git-dir|--work-tree)\\s+\\S{1,500}\\s+|-\\S{1,500}\\s+){0,6}';
const GIT_OTHER = new RegExp(
  `(?<![\\w.-])git(?:\\.exe)?\\s+(?=(${GIT_OPTIONS}))\\1(?!(?:${GIT_VERBS.everyday})(?![\\w-]))\\S|git-filter-|=git\\b`,
);
const GIT_DROPS = /\b(stash|worktree|reflog)\s+(-\w+\s+)?(drop|clear|remove|expire|delete)|\s--prune=|reflogExpire/i;
const GIT_REFS = /\b(branch|tag)\s/;
const REF_OPTIONS = /\s(-[a-zA-Z]{0,4}[dDfMC]|--(del|for[^m]))/;
const SKIPS_HOOKS = /--no-v|hookspath|\b(HUSKY\w{0,12}|SKIP\w{0,20}|LEFTHOOK\w{0,12}|OVERCOMMIT_DISABLE)=/i;
const COMMIT = /\bcommit\s/;
const SHORT_NO_VERIFY = /\s-[a-zA-Z]{0,6}n/;
const OWN_FILES = /readback|cli\.cjs|\.git\/hooks|(^|[\s/])\.git\/?([\s;&]|$)|\.husky|\.githooks/i;
const foldersAbove = (top: string, names: string[]): string[] => [
  top,
  ...names.map((name) => dirname(`${top}/${name}`)),
];
const AGENT_FILES = new RegExp(
  [
    ...new Set(
      HOOK_FACTS.flatMap(({ folder, projectFolder = folder, hookFiles, homeVariable }) => [
        ...[...foldersAbove(projectFolder, hookFiles.project), ...foldersAbove(folder, hookFiles.user)].map(
          (holder) => `${holder}/?(\\s|$|[;&|)*{])`,
        ),
        ...hookFiles.project,
        ...hookFiles.user,
        homeVariable,
      ]),
    ),
  ]
    .join('|')
    .replaceAll('.', '\\.'),
  'i',
);
/** Together, these can reach a protected file without naming it. */
const EDITORS = /(?<![\w-])(cp|ln|tee|truncate|touch|chmod)\s|\b(g?sed|perl)\s+(-\w+\s+){0,3}-(\w{0,3}i|-in-place)/;
const SPREADS = /\*|\b(find|ls)\s|\/\.\s/;
const TYPES = /\b(send-keys|send|stuff|set-?b(uffer)?)\s/;
const TERMINALS = /\b(tmux|screen)\b/;

const WRITERS =
  /(?<![\w-])(tee|sponge|sqlite3|cp|mv|g?rm|rimraf|del-cli|shred|srm|unlink|ln|install|rsync|dd|truncate|touch|chmod|apply_patch)(?![\w-])|\s(-delete|-[a-zA-Z0]{0,3}i|--in-?place|-[a-zA-Z]{0,5}[oO]|--output)/;
const REDIRECTS = />(?!&[\d-]|\s{0,4}\/dev\/null)/;

/** The shell drops quotes and backslashes, so `r\m` and `"rm"` are both `rm`. */
function unquoted(text: string): string {
  return text.replace(/\\\n|["'\\]/g, '');
}

/** Whether a built-in rule could fire on a command line, or on the absolute path that an editing tool names. */
export function mayNeedGuard(commandOrPath: string): boolean {
  const text = unquoted(commandOrPath);
  const has = (...patterns: RegExp[]): boolean => patterns.every((pattern) => pattern.test(text));
  return (
    has(DELETES) ||
    has(OWN_FILES) ||
    has(AGENT_FILES) ||
    has(EDITORS, SPREADS) ||
    has(GIT_OTHER) ||
    has(GIT, GIT_DROPS) ||
    has(GIT, GIT_REFS, REF_OPTIONS) ||
    has(GIT, SKIPS_HOOKS) ||
    has(GIT, COMMIT, SHORT_NO_VERIFY) ||
    has(TERMINALS, TYPES) ||
    has(OUTSIDE_TRIGGER) ||
    OUTSIDE_TRIGGER.test(commandOrPath)
  );
}

/** Whether a command line could write or delete some file by its own words. */
export function mayWrite(command: string): boolean {
  const text = unquoted(command);
  return REDIRECTS.test(text) || WRITERS.test(text);
}
