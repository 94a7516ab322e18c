// Conditions of GitHub Actions and of GitLab CI, worked out for a pull request as far as that is known.

/** Undefined where it depends on more. */
export type Truth = boolean | undefined;

const TOKEN = /'(?:[^']|'')*'|"[^"]*"|&&|\|\||[=!][=~]|[()!,]|\/(?:\\.|[^/])+\/|[^\s()!=&|,]+/g;
const LONGEST = 400;
const KNOWN: Record<string, string> = {
  'github.event_name': 'pull_request',
  'github.ref': 'refs/pull/1/merge',
  'github.ref_name': '1/merge',
  'github.ref_type': 'branch',
  $CI_PIPELINE_SOURCE: 'merge_request_event',
  $CI_COMMIT_BRANCH: 'a-feature',
  $CI_COMMIT_REF_NAME: 'a-feature',
  $CI_DEFAULT_BRANCH: 'main',
  $CI_COMMIT_TAG: '',
  true: 'true',
  false: '',
  0: '',
};

type Operand = string | undefined;

const truthOf = (value: Operand): Truth => (value === undefined ? undefined : value !== '');
const operandOf = (truth: Truth): Operand => (truth === undefined ? undefined : truth ? 'true' : '');

export function holdsForPullRequest(condition: string, given: Record<string, string> = {}): Truth {
  const tokens = [...(condition.replace(/\$\{\{|\}\}/g, ' ').match(TOKEN) ?? [])];
  const known = new Map(Object.entries({ ...KNOWN, ...given }));
  const takes = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;

  function single(): Operand {
    if (takes('!')) {
      const truth = truthOf(single());
      return operandOf(truth === undefined ? undefined : !truth);
    }
    if (takes('(')) {
      const inner = joined('||');
      takes(')');
      return inner;
    }
    const word = tokens.shift() ?? '';
    if (!takes('(')) return /^['"]/.test(word) ? word.slice(1, -1) : known.get(word);
    const values: Operand[] = [];
    while (tokens.length > 0 && !takes(')')) if (!takes(',')) values.push(joined('||'));
    const [whole, part] = values;
    if (whole === undefined || part === undefined) return undefined;
    return operandOf(
      word === 'startsWith' ? whole.startsWith(part) : word === 'contains' ? whole.includes(part) : undefined,
    );
  }

  function compared(): Operand {
    const left = single();
    const operator = /^[=!][=~]$/.test(tokens[0] ?? '') ? tokens.shift() : undefined;
    if (!operator) return left;
    const right = single();
    if (left === undefined || right === undefined || operator[1] === '~') return undefined;
    return operandOf((left.toLowerCase() === right.toLowerCase()) === (operator === '=='));
  }

  function joined(operator: '&&' | '||'): Operand {
    const next = (): Operand => (operator === '||' ? joined('&&') : compared());
    const values = [next()];
    while (takes(operator)) values.push(next());
    if (values.length === 1) return values[0];
    const [truths, deciding] = [values.map(truthOf), operator === '||'];
    return operandOf(truths.includes(deciding) ? deciding : truths.includes(undefined) ? undefined : !deciding);
  }

  return tokens.length === 0 || tokens.length > LONGEST ? undefined : truthOf(joined('||'));
}
