/** Words that are rare enough on their own. */
const ALONE =
  'psql|mysql|mariadb|mysqladmin|dropdb|pg_restore|sqlite3|mongosh|mongo|redis-cli|valkey-cli|ssh|scp|rsync|twine|db:(?:drop|reset|purge|truncate|setup|(?:schema|structure|fixtures):load|seed:replant|wipe)\\w*|migrate:(?:fresh|refresh|reset|undo|rollback)|ecto\\.(?:drop|reset)|doctrine:\\w+|d:[dsf]:[dul]|schema(?:-tool)?:(?:drop|sync)|reset_(?:db|schema)|downgrade|VERSION=0|flywayClean';

/** Programs, and words of which one must be on the line too. */
const TOGETHER: [programs: string, words: string][] = [
  ['npm|pnpm|yarn|bun|lerna|changeset|jsr|deno|vsce|ovsx|uv|poetry|hatch|pdm|flit', '(?:un)?publish'],
  ['cargo|gem|nuget|helm', 'publish|yank|push|uninstall|delete|del|un'],
  ['mvnw?|gradlew?', 'deploy|perform|publish\\w*'],
  ['docker|podman', 'push|registry|volumes?|down'],
  ['gh|glab', 'release|delete|DELETE|merge|protection|rulesets|mutation|accept|(?:pr|mr) (?:create|new)'],
  ['curl', 'protection|protected_branches|rulesets|merge|mutation|repos'],
  ['prisma|supabase|manage\\.py|django|heroku', 'reset|flush|zero|accept-data-loss'],
  ['drizzle-kit|flyway', 'push|clean'],
  [
    'terraform|tofu|terragrunt|pulumi|cdk|cdktf|serverless|sls|sam|kubectl|oc|aws|gcloud|gsutil|az|fly|flyctl|heroku|vercel|wrangler|supabase',
    'destroy|down|delete|remove|rm|rb|terminate|purge|execute',
  ],
];

const has = (words: string): string => `(?=[^]*?\\b(?:${words})\\b)`;

/** Matches every command line on which a rule about the outside can fire. It is anchored, and so takes linear time. */
export const OUTSIDE_TRIGGER: RegExp = new RegExp(
  `^(?:${[has(ALONE), ...TOGETHER.map(([programs, words]) => has(programs) + has(words))].join('|')})`,
);
