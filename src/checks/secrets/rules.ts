import { block, RuleTable, warn } from '../../core/finding.ts';

const REPLACE = 'Read it from the environment instead. If it is real and was shared, replace it.';

export const SECRETS_RULES = new RuleTable({
  'secrets/credential': block("A key or token in a provider's known format. A warning in tests and prose.", REPLACE),
  'secrets/likely-credential': warn('A value that looks like a password, outside tests.', REPLACE),
  'secrets/sensitive-file': block(
    'A new key store, or a `.env` file with a secret. A warning in tests, or elsewhere without one.',
    'Add it to .gitignore and take it out of the change.',
  ),
});
