import { type Command, forEachChild, type SyntaxNode } from 'unbash';

/** What a piece of script can do about a failure: end in failure, act on it in some way, or only talk. */
export type Reaction = 'fails' | 'acts' | 'nothing';

const ONLY_TALKS = /^(true|:|echo|printf|cat|tail|head|ls|sleep|exit|return|(log|print)?_?(warn(ing)?|info))$/;
const SAVES_FOR_LATER = /GITHUB_(OUTPUT|ENV)|::set-output/;

function exitsWithFailure({ name, args }: Command): boolean {
  if (name?.value === 'false') return true;
  return /^(exit|return)$/.test(name?.value ?? '') && args[0]?.text !== '0';
}

function ownReaction(node: SyntaxNode, source: string): Reaction {
  if (node.type === 'Assignment' || node.type === 'ArithmeticCommand' || node.type === 'TestCommand') return 'acts';
  if (node.type !== 'Command') return 'nothing';
  if (exitsWithFailure(node)) return 'fails';
  const writesFile = node.redirects.some(
    (redirect) => redirect.type === 'Redirect' && !/^(\d|\/dev\/\w+)$|STEP_SUMMARY/.test(redirect.target?.value ?? ''),
  );
  const talks = ONLY_TALKS.test(node.name?.value ?? '') && !SAVES_FOR_LATER.test(source.slice(node.pos, node.end));
  return talks && !writesFile ? 'nothing' : 'acts';
}

export function reactionOf(nodes: readonly (SyntaxNode | undefined)[], source: string): Reaction {
  let strongest: Reaction = 'nothing';
  const visit = (node: SyntaxNode): void => {
    const own = ownReaction(node, source);
    if (own !== 'nothing' && strongest !== 'fails') strongest = own;
    if (node.type !== 'Word' && strongest !== 'fails') forEachChild(node, visit);
  };
  for (const node of nodes) if (node) visit(node);
  return strongest;
}

/** The scripts of `$(...)` and `<(...)` in a node, without those nested in them. */
export function substitutionsIn(node: SyntaxNode): Extract<SyntaxNode, { type: 'Script' }>[] {
  const scripts: Extract<SyntaxNode, { type: 'Script' }>[] = [];
  const visit = (child: SyntaxNode): void => {
    if (child.type === 'Script') scripts.push(child);
    else forEachChild(child, visit);
  };
  forEachChild(node, visit);
  return scripts;
}
