import { block, type RuleIn, RuleTable } from '../../core/finding.ts';

export const GUARD_RULES = new RuleTable({
  'guard/discards-edits': block('A git command would discard uncommitted edits.'),
  'guard/deletes-files': block('A command would delete files that cannot be restored.'),
  'guard/overwrites-work': block('A command or an edit would overwrite work that cannot be restored.'),
  'guard/unreadable': block('A command line that may lose something is too long or too deeply nested to read.'),
  'guard/drops-stash': block('A git command would drop stashed work.'),
  'guard/drops-commits': block('A git command would drop commits that exist nowhere else.'),
  'guard/overwrites-remote': block('A push would drop commits from a remote.'),
  'guard/blocked-commits': block('A push or a new pull request would send commits whose verdict is `block`.'),
  'guard/erases-recovery': block('A git command would erase the last trace of dropped commits.'),
  'guard/rewrites-history': block("A command would rewrite the repository's history."),
  'guard/skips-hooks': block('A git command would skip a hook that could refuse it.'),
  'guard/git-alias': block('A git alias stands for a command that the guard would ask about.'),
  'guard/own-settings': block("An action would change Readback's settings or state, or an agent's hooks."),
  'guard/git-hooks': block("An action would change git's hooks."),
  'guard/red-zone': block('An action would change a file in a red zone.'),
  'guard/person-only': block('Only a person may run the command, so no approval lets an agent run it.'),
  'guard/publish': block('A command would publish or withdraw a package, an image or a release.'),
  'guard/database': block('A command would drop or empty tables, columns, collections or databases.'),
  'guard/infrastructure': block('A command would delete cloud resources, cluster objects, volumes or a repository.'),
  'guard/remote-files': block('A command would overwrite or delete files on another host.'),
  'guard/protection': block('A command would delete or replace branch protection or a ruleset.'),
  'guard/merge': block('A command would merge a pull request.'),
  'guard/project': block('A command is listed under `guard.ask`.'),
});

export type GuardRuleId = RuleIn<typeof GUARD_RULES>;
