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
  return node.commands.slice(0, Math.max(tee, 0)).filter((command) => !SEARCHES.test(programOf(command)));
}

/**
 * The script, made to append to a file each status that `| tee` would hide. Not `pipefail`, which some
 * shells lack, and which would change what the script does.
 */
export function notingHiddenStatuses(script: string, file: string): string {
  const parsed = parse(script);
  if (parsed.errors?.length) return script;
  const note = `echo $? >>${shellQuote(file)}`;
  return feedersIn(parsed).reduceRight(
    (text, { pos, end }) =>
      `${text.slice(0, pos)}{ trap ${shellQuote(note)} EXIT; ${text.slice(pos, end)}; }${text.slice(end)}`,
    script,
  );
}
