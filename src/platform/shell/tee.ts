import { parse, type SyntaxNode } from 'unbash';
import { shellQuote } from '../../core/shell-quote.ts';

/** The first command of each pipeline that ends in `tee`, unless it lies in a loop, a condition or a function. */
function feedersIn(node: SyntaxNode): SyntaxNode[] {
  if (node.type === 'Script') return node.commands.flatMap(({ command }) => feedersIn(command));
  if (node.type === 'AndOr') return node.commands.flatMap(feedersIn);
  if (node.type !== 'Pipeline' || node.commands.length < 2) return [];
  const last = node.commands.at(-1);
  const tee = last?.type === 'Redirected' ? last.command : last;
  return tee?.type === 'Command' && /(^|\/)tee$/.test(tee.name?.value ?? '') ? node.commands.slice(0, 1) : [];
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
