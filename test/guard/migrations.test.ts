import { test } from 'vitest';
import { Guarded } from './local-support.ts';

const RESETS = [
  ...['npx drizzle-kit push --force', 'python -m alembic downgrade base', 'flask --app shop db downgrade base'],
  ...[
    'php bin/console doctrine:fixtures:load -n',
    'symfony console d:d:d --force',
    'bin/console doctrine:schema:update -f',
  ],
  ...['bin/rails db:migrate VERSION=0', 'bundle exec rake db:setup', 'python manage.py migrate shop zero'],
  ...['python -m django flush', './vendor/bin/sail artisan migrate:fresh', 'npx knex migrate:rollback --all'],
  ...[
    'npm run typeorm -- schema:drop',
    'npx typeorm schema:sync',
    'flyway clean',
    './mvnw flyway:clean',
    'gradle flywayClean',
  ],
];

function withDatabase(url, files = {}) {
  const guarded = new Guarded({ '.gitignore': '.env\n', ...files });
  guarded.repo.write({ '.env': `DATABASE_URL=${url}\nDIRECT=postgres://db.example.com/direct\n` });
  return guarded;
}

test("every tool's reset asks about a shared database, and not about a local one", async () => {
  await withDatabase('postgres://db.example.com/shop').asks('the database shop at db.example.com', ...RESETS);
  await withDatabase('postgres://localhost/shop_dev').lets(...RESETS);
});

test('their everyday commands are free', () =>
  withDatabase('postgres://db.example.com/shop').lets(
    ...['drizzle-kit push', 'alembic upgrade head', 'alembic downgrade base --sql', 'knex migrate:rollback'],
    ...['bin/console doctrine:fixtures:load --append', 'rails db:migrate', 'flyway migrate', 'mvn clean flyway:info'],
  ));

test("a tool's own settings say which database it is", async () => {
  const guarded = withDatabase('postgres://localhost/shop_dev', {
    'drizzle.config.ts': 'export default { dbCredentials: { url: process.env.DIRECT! } };',
    'alembic.ini': '[alembic]\nsqlalchemy.url = postgresql://db.example.com/direct\n',
    'flyway.conf': '# flyway.url=jdbc:h2:mem\nflyway.url=jdbc:postgresql://db.example.com/direct\n',
    'db.ts': "new DataSource({\n  host: 'db.example.com',\n  database: 'direct',\n});",
    'knexfile.js': `module.exports = {
      development: { connection: { filename: './dev.sqlite3' } },
      staging: { connection: process.env.DIRECT },
    };`,
  });
  await guarded.asks(
    'the database direct at db.example.com',
    ...['drizzle-kit push --force', 'alembic downgrade base', 'flyway clean', 'typeorm schema:drop -d db.ts'],
    'knex migrate:rollback --all --env staging',
  );
  await guarded.lets('knex migrate:rollback --all', 'flyway -url=jdbc:postgresql://localhost/shop clean');
});
