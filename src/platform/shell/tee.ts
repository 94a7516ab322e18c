import { basename } from 'node:path';
import { parse, type SyntaxNode } from 'unbash';
import { shellQuote } from '../../core/shell-quote.ts';

/** Their status of 1 is an answer, and no failure. */
const SEARCHES = /^(grep|egrep|fgrep|rg|diff|cmp)$/;

function programOf(node: SyntaxNode | undefined): string {
  const command = node?.type === 'Redirected' ? node.command : node;
  return command?.type === 'Command' ? basename(command.name?.value ?? '') : '';
}

/** The commands before a `tee` in each pipeline, unless it lies in a loop, a condition or a function. */
function feedersIn(node: SyntaxNode): SyntaxNode[] {
  if (node.type === 'Script') return node.commands.flatMap(({ command }) => feedersIn(command));
  if (node.type === 'AndOr') return node.commands.flatMap(feedersIn);
  if (node.type !== 'Pipeline') return [];
  const tee = node.commands.findLastIndex((command) => programOf(command) === 'tee');
  // Further on, a loop or `xargs` ends with the status of whichever line came last.
  const speaksForItself = (command: SyntaxNode): boolean => !['', 'xargs'].includes(programOf(command));
  return node.commands.slice(0, Math.max(tee, 0)).filter((command, at) => at === 0 || speaksForItself(command));
}

/**
 * The script, made to append to a file each status that `| tee` would hide. Not `pipefail`, which some
 * shells lack, and which would change what the script does.
 */
export function notingHiddenStatuses(script: string, file: string): string {
  const parsed = parse(script);
  if (parsed.errors?.length) return script;
  return feedersIn(parsed).reduceRight((text, node) => {
    const status = SEARCHES.test(programOf(node)) ? '$(($? == 1 ? 0 : $?))' : '$?';
    const note = shellQuote(`echo ${status} >>${shellQuote(file)}`);
    return `${text.slice(0, node.pos)}{ trap ${note} EXIT; ${text.slice(node.pos, node.end)}; }${text.slice(node.end)}`;
  }, script);
}
