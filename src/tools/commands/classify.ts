import type { CheckKind } from '../../platform/shell/command.ts';
import { programOf, SHELLS, unwrap } from '../../platform/shell/wrappers.ts';
import { anyTool, TEST_TOOLS } from '../list.ts';

/** A command that runs something defined elsewhere. */
export interface Delegation {
  to: 'package' | 'make' | 'file';
  /** Names of package scripts, which may hold `*`; make targets; or the path of a script. */
  names: string[];
  /** Where it is defined, seen from the command. Undefined where a workspace option decides that. */
  folder?: string;
}

export interface Classified {
  kind: CheckKind | 'chore';
  /** The kind rests on the name of a script or task, and not on a known tool. */
  isGuess?: boolean;
  /** Such as `pytest`, `cargo clippy` or `npm run lint`. */
  tool: string;
  args: string[];
  delegation?: Delegation;
}

const commandsFor = (kind: CheckKind, ...others: RegExp[]): [CheckKind, RegExp] => [
  kind,
  anyTool(({ commands }) => commands?.[kind], ...others),
];
/** The patterns written here are of tools that have no descriptor. */
const TOOLS: readonly [CheckKind, RegExp][] = [
  commandsFor(
    'test',
    /^(nose2|tox|nox|tap|uvu|jasmine|karma|bats|cypress run)$/,
    /^(deno|ng|swift|mix|hatch|bazel|flutter) test$/,
  ),
  commandsFor('types', /^(tsc|tsgo|vue-tsc|tsd|svelte-check|mypy|pyright|basedpyright|pyre|(ty|deno) check)$/),
  commandsFor(
    'lint',
    /^(eslint|oxlint|xo|standard|stylelint|biome|flake8|pylint|ruff|bandit|staticcheck|shellcheck|rubocop|phpstan|psalm|phpcs|swiftlint|detekt|ktlint)$/,
    /^(deno lint|next lint|golangci-lint run|pre-commit run)$/,
  ),
  commandsFor('coverage', /^(nyc|c8|diff-cover|coverage report)$/),
  commandsFor('build', /^(vite|next|swift) build$/),
];
const FORMATTERS = /^(prettier|black|isort|rustfmt|dprint|(cargo|deno) fmt|(ruff|biome) format)$/;
const NOT_A_RUN =
  /^(--version|--help|--init|--fix|--write|--fix-only|--show-?[cC]onfig|--clearCache|--notest|-DryRun)$/;
const OTHER_SUBCOMMAND = /^(setup|init|install|clean|list|archive|bench|show-env|migrate)$/;
const PACKAGE_VALUED = /^(--prefix|--cwd|--dir|-C|-w|--workspace|--filter|-F)$/;
const PACKAGE_BUILT_IN =
  /^(install|i|ci|add|remove|publish|pack|audit|version|config|cache|link|update|upgrade|set|init|view|info|ls|list)$/;

/** What the name of a script, target or task says that it does. */
export function kindByName(name: string): CheckKind | 'chore' {
  const has = (pattern: string): boolean => new RegExp(`(^|[^a-z])(${pattern})([^a-z]|$)`, 'i').test(name);
  if (has('clean(up)?|install|setup|fix|watch|upload|report|update|generate|gen|prepare|seed|start|serve|deps|data'))
    return 'chore';
  if (has('build|compile')) return 'build';
  if (has('type-?check|check[:_-]types|types|mypy|tsc')) return 'types';
  if (has('lint|clippy|vet|eslint')) return 'lint';
  if (has('(unit|run)?tests?|e2e|pytest|jest|vitest')) return 'test';
  if (has('coverage|cov')) return 'coverage';
  return has('check|verify') ? 'lint' : 'chore';
}

function delegated(tool: string, args: string[], delegation: Delegation): Classified {
  const kinds = delegation.names.map((name) => kindByName(name.replace(/.*\//, '')));
  const kind = kinds.includes('test') ? 'test' : (kinds.find((each) => each !== 'chore') ?? 'chore');
  return { kind, isGuess: true, tool: [tool, ...delegation.names].join(' ').trim(), args, delegation };
}

function packageCommand(program: string, args: string[]): Classified | undefined {
  let at = 0;
  for (; /^(-|run(-script)?$|workspace$)/.test(args[at] ?? ''); at++)
    if (PACKAGE_VALUED.test(args[at] ?? '') || args[at] === 'workspace') at++;
  const name = args[at] === 't' ? 'test' : args[at];
  if (!name || (PACKAGE_BUILT_IN.test(name) && !args.includes('run'))) return undefined;
  if (name === 'exec') return classify(args.slice(at + 1));
  // Yarn, pnpm and Bun start a package's program where no script has the name.
  const direct = program === 'npm' ? undefined : knownTool(args.slice(at));
  if (direct) return direct;
  const own = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).join(' ');
  const inWorkspaces = /(^| )(-[rwF]|-ws|--(recursive|workspaces?|filter)|workspaces?)\b/.test(own);
  const folder = inWorkspaces ? undefined : (/(?:--prefix|--cwd|--dir|-C)[ =](\S+)/.exec(own)?.[1] ?? '.');
  const passed = args.slice(at + 1).filter((word) => word !== '--');
  return delegated(`${program} run`, passed, { to: 'package', names: [name], folder });
}

function knownTool(words: readonly string[]): Classified | undefined {
  const program = programOf(words).replace(/@[\w.^~]+$|\.[cm]?js$|^_/, '');
  const args = words.slice(1).filter((word, index) => index > 0 || !word.startsWith('+'));
  if (args.some((word) => NOT_A_RUN.test(word) && !(word === '--fix' && /lint|ruff/.test(program)))) return undefined;
  for (const { recognise } of TEST_TOOLS) {
    const recognised = recognise?.(program, args);
    if (recognised) return { ...recognised, args };
  }
  for (const [tool, rest] of [
    [`${program} ${args[0]}`, args.slice(1)],
    [program, args],
  ] as const) {
    if (FORMATTERS.test(tool))
      return {
        kind: rest.some((word) => /^(--check(-only)?|check|-c)$/.test(word)) ? 'lint' : 'chore',
        tool,
        args: rest,
      };
    const kind = TOOLS.find(([, names]) => names.test(tool))?.[0];
    if (kind && OTHER_SUBCOMMAND.test(rest[0] ?? '')) return { kind: 'chore', tool, args: rest };
    // These run whatever the session that they are given is defined to do.
    const isGuess = /^[nt]ox$/.test(tool) && rest.length > 0 && !rest.some((word) => /py\d*\b|test/.test(word));
    if (kind) return { kind, isGuess, tool, args: rest };
  }
  return undefined;
}

/** Whether a command checks something or is a chore. `words` are those of a `ShellCommand`. */
export function classify(words: readonly string[]): Classified {
  const [program, args] = [programOf(words), words.slice(1)];
  const operands = args.filter((word, index) => !/^-|=|^\d+$/.test(word) && !/^-[Cf]$/.test(args[index - 1] ?? ''));
  const known = knownTool(words);
  if (known?.tool === 'nyc' || known?.tool === 'c8') {
    const inner = args.map((_, index) => classify(unwrap(args.slice(index)).words)).find(({ kind }) => kind === 'test');
    return inner ?? known;
  }
  if (known) return known;
  const chore: Classified = { kind: 'chore', tool: program, args };
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) return packageCommand(program, args) ?? chore;
  if (/^(run-[sp]|npm-run-all2?)$/.test(program))
    return delegated(program, [], { to: 'package', names: operands, folder: '.' });
  if (/^g?make$/.test(program)) {
    const folder = args.includes('-f') ? undefined : args.includes('-C') ? args[args.indexOf('-C') + 1] : '.';
    return delegated('make', [], { to: 'make', names: operands, folder });
  }
  if (/^(just|task|turbo|nx|lerna|rake|mage|poe|mise|composer)$/.test(program)) {
    const { kind, tool } = delegated(program, args, { to: 'make', names: operands });
    return { kind, isGuess: true, tool, args };
  }
  if (/^(node|tsx|ts-node|python[\d.]*)$/.test(program) && operands[0]) {
    const rest = args.slice(args.indexOf(operands[0]));
    const isInstalled = operands[0].includes('node_modules/');
    const kind = /^[\w./-]+$/.test(operands[0]) ? kindByName(programOf(rest)) : 'chore';
    return (
      (isInstalled && knownTool(rest)) || {
        kind,
        isGuess: true,
        tool: `${program} ${operands[0]}`,
        args: rest.slice(1),
      }
    );
  }
  const file = SHELLS.test(program) ? operands[0] : /^[\w.][\w.-]*\/|\.sh$/.test(words[0] ?? '') ? words[0] : undefined;
  if (!file) return chore;
  return delegated('', words.slice(words.indexOf(file) + 1), { to: 'file', names: [file], folder: '.' });
}
