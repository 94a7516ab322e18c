import { basename } from 'node:path';
import { fingerprint } from '../../../../core/fingerprint.ts';
import { listOf } from '../../../../core/words.ts';
import { stateOfFiles } from '../../../../platform/disk.ts';
import { installedHooks } from '../../../../platform/git/hooks.ts';
import { commitOf, currentBranch } from '../../../../platform/git/refs.ts';
import { editsIn } from '../../../../platform/git/unsaved.ts';
import { aboutBranch, aboutPaths, shown } from '../loss.ts';
import type { GuardContext, Hazard } from '../rule.ts';
import { type GitStep, gitHazard, operandsOf } from './call.ts';

/** The hooks that can refuse each command. */
const HOOKS = new Map([
  ['commit', ['pre-commit', 'commit-msg']],
  ['push', ['pre-push']],
  ['merge', ['pre-merge-commit', 'commit-msg']],
  ['pull', ['pre-merge-commit', 'commit-msg']],
  ['rebase', ['pre-rebase']],
  ['am', ['applypatch-msg', 'pre-applypatch']],
]);
const SWITCHES_OFF =
  /^((HUSKY|LEFTHOOK)=(0|false)$|(HUSKY_SKIP_HOOKS|SKIP_SIMPLE_GIT_HOOKS|OVERCOMMIT_DISABLE)=(1|true)$|(SKIP|LEFTHOOK_EXCLUDE)=.|GIT_CONFIG_(KEY_\d+|PARAMETERS)=.*core\.hookspath)/i;

function skips({ verb, args, settings, step }: GitStep, context: GuardContext): boolean {
  if (args.has('--dry-run')) return false;
  if (args.has('--no-verify') || (/^(commit|am)$/.test(verb) && args.has('-n'))) return true;
  // What the person has set for the whole agent is their own choice.
  const set = Object.entries(step.env).filter(([name, value]) => value !== context.env[name]);
  return (
    settings.some((setting) => /^core\.hookspath=/i.test(setting)) ||
    set.some(([name, value]) => SWITCHES_OFF.test(`${name}=${value}`))
  );
}

function movesHooks(git: GitStep): boolean {
  const operands = operandsOf(git);
  const at = operands.findIndex((word) => word.toLowerCase() === 'core.hookspath');
  if (git.verb !== 'config' || at < 0 || git.args.has('--get --get-all')) return false;
  return at < operands.length - 1 || operands[0] === 'unset' || git.args.has('--unset --unset-all');
}

export function skipsHooks(git: GitStep, context: GuardContext): Hazard[] {
  const isMove = movesHooks(git);
  const names = isMove ? [...new Set([...HOOKS.values()].flat())] : HOOKS.get(git.verb);
  if (!names || !(isMove || skips(git, context))) return [];
  return [
    gitHazard(git, { rule: 'guard/skips-hooks', may: "skip the repository's git hooks" }, async (root) => {
      const folder = isMove
        ? `/${operandsOf(git)
            .at(-1)
            ?.replace(/^\.?\/|\/$/g, '')}/`
        : undefined;
      const hooks = (await installedHooks(root, names)).filter((hook) => !folder || !hook.includes(folder));
      if (hooks.length === 0) return undefined;
      const [head, branch, edits] = await Promise.all([commitOf(root, 'HEAD'), currentBranch(root), editsIn(root)]);
      const unchecked = git.verb === 'commit' ? edits : [];
      const files = stateOfFiles([...hooks, ...unchecked.map(({ path }) => path)]);
      return {
        says: `${isMove ? 'switches off' : 'skips'} the ${listOf(hooks.map((hook) => basename(hook)))} hook${hooks.length > 1 ? 's' : ''}`,
        details: hooks.map((hook) => shown(hook, root)),
        state: fingerprint(
          head ?? null,
          files,
          unchecked.map(({ staged }) => staged ?? null),
        ),
        about: [...aboutBranch(branch), ...aboutPaths(hooks)],
      };
    }),
  ];
}
