import { expect, test } from 'vitest';
import { readScript } from '../../src/platform/shell/script.ts';
import { classify } from '../../src/tools/commands/classify.ts';

test.each([
  ['pytest', 'reaches'],
  ['pytest && echo ok', 'reaches'],
  ['pytest || true', 'swallowed'],
  ['pytest && echo ok || echo failed', 'swallowed'],
  ['(cd app && pytest) || exit 0', 'swallowed'],
  ['pytest || { echo failed; exit 1; }', 'reaches'],
  ['pytest || failed=1', 'handled'],
  ['pytest | tee log', 'piped'],
  ['set -o pipefail; pytest | tee log', 'reaches'],
  ['pytest; echo done', 'overwritten'],
  ['set -eu; pytest; echo done', 'reaches'],
  ['set -e; pytest && echo ok; echo done', 'overwritten'],
  ['pytest; code=$?; rm log; exit $code', 'handled'],
  ['pytest &', 'background'],
  ['if pytest; then echo ok; fi', 'condition'],
  ['if ! pytest; then exit 1; fi', 'handled'],
  ['! pytest', 'negated'],
  ['exit 0; pytest', 'unreachable'],
  ['[ -n "$SKIP" ] && exit 0; pytest', 'reaches'],
  ['check() { pytest; }; check || true', 'swallowed'],
  ['bash -c "pytest || true"', 'swallowed'],
  ['out=$(pytest)', 'reaches'],
  ['echo "$(pytest)"', 'overwritten'],
  ['RUN="uv run pytest"; timeout 60 env A=1 $RUN -q', 'reaches'],
])('the failure in %s: %s', (script, fate) => {
  expect(readScript(script).commands.find(({ words }) => words[0] === 'pytest')?.fate).toBe(fate);
});

test.each([
  ['npx jest --ci', 'test'],
  ['python -m coverage run -m pytest', 'test'],
  ['nyc --reporter text mocha', 'test'],
  ['./mvnw -B verify', 'test'],
  ['npm test', 'test'],
  ['cargo +nightly clippy', 'lint'],
  ['prettier --check .', 'lint'],
  ['pnpm tsc', 'types'],
  ['go build ./...', 'build'],
  ['coverage report', 'coverage'],
  ['prettier --write .', 'chore'],
  ['pip install pytest', 'chore'],
  ['pytest --version', 'chore'],
  ['test -f log', 'chore'],
])('%s is %s', (script, kind) => {
  expect(classify(readScript(script).commands[0].words).kind).toBe(kind);
});
