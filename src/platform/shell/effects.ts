import type { ShellCommand } from './command.ts';
import { programOf } from './wrappers.ts';

/** What a command does to files, as far as its words tell. */
export interface Effects {
  written: string[];
  removed: string[];
  /** It changes files that it does not name. */
  rewrites: boolean;
  /** It changes nothing that a later run could depend on. */
  onlyLooks: boolean;
}

const LOOKS =
  /^(cd|pushd|popd|pwd|ls|cat|head|tail|grep|egrep|rg|find|fd|wc|echo|printf|sort|uniq|cut|tr|awk|sed|nl|jq|diff|tree|stat|file|which|date|true|:|set|test|\[|tee|du|ps|less|basename|dirname|exit)$/;
const GIT_LOOKS =
  /^(status|diff|log|show|add|commit|push|fetch|branch|rev-parse|remote|ls-files|blame|grep|tag|check-ignore)$/;
const GIT_REWRITES = /^(apply|am|merge|rebase|pull|cherry-pick|revert|restore|checkout|switch)$/;
const SCRIPT_WRITES = /\.write_text\(|writeFile(Sync)?\(|\bopen\([^()]{1,200},\s*['"][wa]/;
const SOURCE_NAME = /['"]([\w./-]{1,200}\.\w{1,5})['"]/g;

/** `git -C app -c x=y commit -m z` gives `commit`, its arguments and `app`. */
export function gitCall(words: readonly string[]): { verb: string; args: string[]; folder?: string } | undefined {
  if (programOf(words) !== 'git') return undefined;
  let at = 1;
  while (words[at]?.startsWith('-')) at += /^-[cC]$/.test(words[at] ?? '') ? 2 : 1;
  const named = words.slice(0, at).indexOf('-C');
  return { verb: words[at] ?? '', args: words.slice(at + 1), folder: named < 0 ? undefined : words[named + 1] };
}

function inPlaceFiles(args: string[]): string[] {
  const isScript = (index: number): boolean => /^-\w*[ef]$/.test(args[index - 1] ?? '');
  const operands = args.filter((word, index) => word !== '' && !word.startsWith('-') && !isScript(index));
  return args.some((_, index) => isScript(index)) ? operands : operands.slice(1);
}

export function effectsOf({ words, redirections }: ShellCommand): Effects {
  const git = gitCall(words);
  const [program, args] = git ? [git.verb, git.args] : [programOf(words), words.slice(1)];
  const operands = args.filter((word) => !word.startsWith('-'));
  const written = redirections
    .filter(({ operator, target }) => /^&?>[>|]?$/.test(operator) && !target.startsWith('/dev/'))
    .map(({ target }) => target);
  const removed = program === 'rm' ? operands : program === 'mv' ? operands.slice(0, -1) : [];
  const isInPlace = /^(g?sed|perl)$/.test(program) && args.some((word) => /^(-[a-zA-Z0]{0,3}i|--in-place)/.test(word));
  if (isInPlace) written.push(...inPlaceFiles(args));
  if (/^(tee|touch)$/.test(program)) written.push(...operands);
  if (/^(cp|mv)$/.test(program)) written.push(...operands.slice(-1));
  let rewrites =
    program === 'patch' || (isInPlace && (written.length === 0 || written.some((path) => /[${]/.test(path))));
  if (git && GIT_REWRITES.test(program)) rewrites = !args.some((word) => /^(-[bBc]|--staged|--check)$/.test(word));
  if (git && program === 'reset') rewrites = args.includes('--hard');
  if (/^(python[\d.]*|node|ruby|apply_patch)$/.test(program)) {
    const script = [...args, ...redirections.map(({ target }) => target)].join('\n');
    const patched = [...script.matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm)];
    const named = SCRIPT_WRITES.test(script) ? [...script.matchAll(SOURCE_NAME)] : patched;
    written.push(...named.map(([, path = '']) => path));
  }
  const onlyLooks = git
    ? GIT_LOOKS.test(program)
    : LOOKS.test(program) && !args.some((word) => /^-(exec|delete)/.test(word));
  return { written, removed, rewrites, onlyLooks };
}
