import { describe, expect, test } from 'vitest';
import { OUTSIDE_TRIGGER } from '../../src/features/guard/outside-triggers.ts';
import { findHazards } from '../../src/features/guard/rules/index.ts';
import { stateOfPath } from '../../src/platform/disk.ts';
import { withoutCredentials } from '../../src/platform/secrets/credentials.ts';
import { Repo } from '../support/repo.ts';

// No command here is run. The rules are only asked about it.

const SHARED = 'postgres://app:hunter2@db.example.com:5432/shop';
const kubeconfig = (current) => `current-context: ${current}
contexts:
- { name: prod, context: { cluster: big, namespace: shop } }
- { name: kind-dev, context: { cluster: small } }
- { name: tunnel, context: { cluster: small } }
clusters:
- { name: big, cluster: { server: 'https://k8s.example.com' } }
- { name: small, cluster: { server: 'https://127.0.0.1:6443' } }
`;
const FILES = {
  '.gitignore': 'dist\nnode_modules\nhome\n.env*\n',
  'package.json': '{ "name": "shop", "version": "1.2.0" }',
  'Cargo.toml': '[workspace.package]\nversion = "0.3.0"',
  'crate/Cargo.toml': '[package]\nname = "till"\nversion.workspace = true',
  'pyproject.toml': '[project]\nname = "cart"\nversion = "2.0"',
  'pom.xml': '<project><artifactId>stock</artifactId><version>4</version></project>',
  'dist/cart-2.0.whl': 'wheel',
  'wipe.sql': '-- start again\nTRUNCATE orders;',
  'report.sql': "SELECT 'drop table x'; /* DROP TABLE y; */",
  'data.db': 'rows',
  'empty.db': '',
  '.env': 'DATABASE_URL=postgres://localhost/shop_dev',
  '.env.shared': `DATABASE_URL=${SHARED}`,
  'prisma/schema.prisma': 'datasource db {\n  url = env("DATABASE_URL")\n}',
  'web/.env': '',
  'web/config/database.yml': `default: &default
  adapter: postgresql
  pool: <%= ENV.fetch("THREADS") { 5 } %>
  host: <%= ENV.fetch("DB_HOST", "localhost") %>
development:
  <<: *default
  database: web_development
production:
  <<: *default
  database: web`,
  'site/.env': '',
  'site/manage.py': "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'conf.local')",
  'site/conf/local.py': "DATABASES = {\n  'default': {'ENGINE': 'django.db.backends.sqlite3'}\n}",
  'site/conf/team.py': "DATABASES = {\n  'default': {'NAME': 'site', 'HOST': 'pg.example.com'}\n}",
  '.terraform/environment': 'staging',
  'fly.toml': 'app = "shop-web"',
  'reset-seat.sh': 'echo reset',
  'home/.kube/config': kubeconfig('prod'),
  'home/.aws/config': '[profile live]\nregion = eu-west-1\nsso_account_id = 1234',
  'home/.config/gcloud/configurations/config_default': '[core]\nproject = shop-1',
  'home/.azure/azureProfile.json': '\uFEFF{ "subscriptions": [{ "name": "Main", "isDefault": true }] }',
  'home/.ssh/config': 'Host web\n  HostName web1.example.com',
  'home/.my.cnf': '[client]\nskip-ssl\nhost = my.example.com',
  'home/.pg_service.conf': '[team]\nhost=pg.example.com\ndbname=shop_test',
};

function project() {
  const repo = Repo.create(FILES);
  repo.git('remote', 'add', 'origin', 'https://me:hunter2@github.example.com/acme/shop');
  const occupants = { lead: 'first' };
  const context = {
    root: repo.root,
    guard: { ask: [], allow: [] },
    redZones: [],
    stateHome: repo.home,
    seats: ['lead', 'watcher'],
    stateOf: async ({ kind, name }) => (kind === 'path' ? stateOfPath(name) : (occupants[name] ?? null)),
  };
  const losses = async (command, env = {}) => {
    const hazards = findHazards({ cwd: repo.root, command }, { ...context, env: { HOME: repo.path('home'), ...env } });
    return (await Promise.all(hazards.map((hazard) => hazard.measure()))).filter(Boolean);
  };
  const state = async (command, env?) => (await losses(command, env))[0].state;
  return { repo, context, occupants, losses, state };
}

const ASKS = {
  publish: [
    ['npm publish --otp hunter2', 'publishes shop 1.2.0 to npm'],
    ['pnpm -r publish', 'publishes the packages in'],
    ['yarn workspace ui npm publish', 'publishes ui to npm'],
    ['bun publish --dry-run=false --registry https://me:hunter2@npm.example.com', 'npm.example.com'],
    ['npm publish --dry-run false', 'publishes shop 1.2.0'],
    ['npm publish --dry-run --no-dry-run', 'publishes shop 1.2.0'],
    ['npm publish --dryrun', 'publishes shop 1.2.0'],
    ['npm_config_dry_run=true npm publish --dry-run=false', 'publishes shop 1.2.0'],
    ['npm_config_dry_run=true npx vsce publish', 'publishes shop 1.2.0'],
    ['yarn publish --dry-run', 'publishes shop 1.2.0'],
    ['pnpm changeset publish --dry-run', 'publishes the packages in'],
    ['mvn deploy -DdryRun=true', 'publishes stock 4'],
    ['docker buildx build -o type=image,name=acme/shop:3,push=true .', 'pushes acme/shop:3'],
    ['docker buildx bake --push', "pushes the project's images"],
    ['docker compose build --push', "pushes the project's images"],
    ['npm unpublish shop@1.1.0', 'withdraws shop@1.1.0 from npm'],
    ['cd crate && cargo publish --token hunter2', 'publishes till 0.3.0 to crates.io'],
    ['cargo yank --version 0.2.0 till', 'withdraws till 0.2.0'],
    ['python -m twine upload -u me -p hunter2 dist/*', 'publishes cart-2.0.whl to PyPI'],
    ['uv publish', 'publishes cart 2.0 to PyPI'],
    ['gem push shop-1.gem', 'shop-1.gem to RubyGems'],
    ['./mvnw -DskipTests clean deploy', 'publishes stock 4'],
    ['./gradlew :lib:publishToSonatype', 'to its Maven repository'],
    ['docker push acme/shop:1', 'pushes acme/shop:1'],
    ['docker buildx build --push -t acme/shop:2 .', 'pushes acme/shop:2'],
    ['gh release create v1 --notes "first"', 'publishes the release v1 (repository https://'],
    ['gh release delete v1 -R acme/cart', 'deletes the release v1 (repository acme/cart)'],
  ],
  database: [
    [
      `psql ${SHARED} -c 'DROP TABLE IF EXISTS a, b CASCADE'`,
      'drops the tables a and b in the database shop at db.exa',
    ],
    [`psql -tAc 'delete from users' -h db.example.com shop_test`, 'empties the table users in the database shop_test'],
    ['PGHOST=db.example.com psql shop_test -f wipe.sql', 'empties the table orders in the database shop_test at db.'],
    ['cat wipe.sql | psql shop', 'orders in the database shop at localhost'],
    ['psql service=team < wipe.sql', 'at pg.example.com'],
    ["echo 'drop schema public' > new.sql; psql shop -f new.sql", 'drops the schema public'],
    ['psql shop <<END\n\\set x 1\nALTER TABLE users DROP COLUMN email;\nEND', 'drops the column users.email'],
    ["psql shop -c 'alter table t drop constraint c, drop age'", 'drops the column t.age'],
    ["psql shop -c 'DO $$ BEGIN TRUNCATE t; END $$'", 'empties the table t'],
    ['psql shop_test <<END\n\\c shop\ntruncate t;\nEND', 'in the database shop at'],
    ["psql shop_test -c 'drop database shop'", 'drops the database shop at localhost'],
    ['psql "$DATABASE_URL" -c "truncate t"', 'the database shop_dev at localhost'],
    ['source .env.shared && psql "$DATABASE_URL" -c "truncate t"', 'the database shop at db.example.com:5432'],
    ['psql "host=db.example.com password=hunter2 dbname=shop" -c "truncate t"', 'shop at db.example.com'],
    ['psql shop -c "with x as (select 1) delete from t"', 'empties the table t'],
    [`mongosh shop --eval "db.getCollection('a-b').drop()"`, 'drops the collection a-b'],
    ['npx sequelize db:drop --url postgres://db.example.com/shop', 'wipes the database shop'],
    ['MIX_ENV=prod mix ecto.reset', 'wipes the database shop_dev'],
    ['dropdb shop', 'drops the database shop at localhost'],
    ['pg_restore --clean -d shop dump', 'in the database shop'],
    ['mysql -uroot -phunter2 shop_test -e "truncate t"', 'shop_test at my.example.com'],
    ['mysql -h 127.0.0.1 shop_test -e "drop table shop.t"', 'in the database shop at'],
    ['sqlite3 data.db "delete from t where 1=1"', 'empties the table t in the SQLite database'],
    ['mongosh mongodb://m.example.com/shop --eval "db.users.deleteMany({})"', 'empties the collection users'],
    [`mongosh test --eval "db.getSiblingDB('shop').dropDatabase()"`, 'in the database shop'],
    ['redis-cli -h cache.example.com -a hunter2 FLUSHALL', 'deletes every key'],
    ['docker compose exec -T db psql -U app shop < wipe.sql', 'orders in the database shop in the container db'],
    [`docker exec -e PGHOST=db.example.com db sh -c 'psql shop_test -c "truncate t"'`, 'at db.example.com'],
    [
      'kubectl -n data exec -it db-0 -- psql shop_test -c "truncate t"',
      'in the pod db-0 (context prod, namespace data',
    ],
    [`ssh web "docker exec db psql shop_test -c 'truncate t'"`, 'in the container db on web (host web1.example.com)'],
    ['npx wrangler d1 execute shop --remote --command "drop table t"', 'shop at Cloudflare D1'],
    [`DATABASE_URL=${SHARED} npx prisma migrate reset --force`, 'wipes the database shop at db.example.com'],
    ['export $(cat .env.shared | xargs) && pnpm prisma db push --force-reset', 'at db.example.com'],
    ['cd web && DB_HOST=db.example.com bin/rails db:drop', 'wipes the database web_development at db.example.com'],
    ['cd web && RAILS_ENV=production bundle exec rake db:reset', 'wipes the database web at localhost'],
    ['cd site && python manage.py flush --settings conf.team', 'wipes the database site at pg.example.com'],
    ['cd site && php artisan migrate:fresh', "wipes the project's database"],
    ['dotenv -e .env.shared -- prisma migrate reset', "wipes the project's database"],
    ['supabase db reset --linked', 'wipes the linked database'],
  ],
  infrastructure: [
    ['terraform destroy -auto-approve -var password=hunter2', 'the managed infrastructure (workspace staging'],
    ['tofu workspace select live && tofu apply -destroy', '(workspace live'],
    ['pulumi destroy -s live', 'stack live'],
    ['npx cdk destroy Web --profile live', 'stack Web (AWS profile live, account 1234'],
    ['kubectl delete pvc data', 'deletes pvc data (context prod, namespace shop, server https://k8s.example.com)'],
    ['kubectl delete pod/a secret/b', 'secret/b'],
    ['kubectl --context tunnel delete ns shop', 'context tunnel'],
    ['helm uninstall shop -n web', 'uninstalls the release shop (context prod, namespace web'],
    ['AWS_PROFILE=live aws s3 rm s3://b/logs --recursive', 'everything under s3://b/logs (AWS profile live'],
    ['aws rds delete-db-instance --db-instance-identifier=shop', 'shop'],
    ['gcloud sql instances delete shop', 'deletes the sql instances shop (project shop-1)'],
    ['gsutil -m rsync -d -r . gs://b', 'deletes what the source lacks from gs://b'],
    ['gcloud storage rsync . gs://b --delete-unmatched-destination-objects', 'what the source lacks from gs://b'],
    ['kubectl delete ns/shop', 'deletes the namespace shop with everything in it'],
    ['gh api -X DELETE repos/a/b/git/refs/heads/fix/x', 'deletes the remote branch fix/x (repository a/b)'],
    ['gh api -X DELETE repos/a/b/git/refs/tags/v1', 'deletes the remote tag v1'],
    ['az group delete -n shop', 'deletes the group -n shop (subscription Main)'],
    ['docker volume rm -f pgdata', 'deletes the volume pgdata'],
    ['docker system prune -af --volumes', 'every unused volume'],
    ['docker compose down -v', "the Compose project's volumes"],
    ['ssh web docker-compose down --volumes', 'on web'],
    ['gh repo delete acme/shop --yes', 'deletes the repository acme/shop'],
    ['fly volumes destroy vol_1', 'destroys volumes vol_1 (app shop-web)'],
    ['heroku pg:reset -a shop', '(app shop)'],
    ['vercel rm shop', 'deletes shop'],
    ['npx wrangler d1 delete shop', 'deletes d1 shop'],
  ],
  'remote-files': [
    [
      'scp -P 22 wipe.sql me@web:/etc/app/',
      'overwrites files at me@web:/etc/app/ with wipe.sql (host web1.example.com)',
    ],
    ['rsync -az --delete -e "ssh -p 22" dist/ web:site', 'overwrites and deletes files at web:site'],
    ['ssh -i key web "cd /srv && sudo rm -rf app"', 'deletes /srv/app on web'],
    ['ssh web <<END\nrm -r /tmp/../srv\nEND', 'on web'],
  ],
  protection: [
    ['gh api -X DELETE repos/acme/shop/branches/main/protection', 'switches off protection of the branch main'],
    ['gh api --method=PUT repos/{owner}/{repo}/rulesets/7 -f enforcement=disabled', 'replaces the ruleset 7'],
    ['curl -fsS -XDELETE -u me:hunter2 https://api.example.com/repos/a/b/rulesets/7', 'ruleset 7 (repository a/b)'],
    ["gh api graphql -f query='mutation { deleteBranchProtectionRule(input: {}) }'", 'changes branch protection'],
  ],
  merge: [
    ['gh pr merge 12 --squash --admin', 'merges the pull request 12'],
    ['gh pr merge --auto', 'branch main'],
    ['gh api -X PUT repos/a/b/pulls/3/merge', 'merges the pull request 3'],
  ],
};

test('a request says so when a dry run is none', async () => {
  const { losses } = project();
  for (const command of ['yarn publish --dry-run', 'npm publish --dryrun'])
    expect((await losses(command))[0].details).toEqual([expect.stringContaining('no dry run')]);
  expect((await losses('npm publish'))[0].details).toEqual([]);
});

const FREE = [
  ...['./gradlew publish -m', 'mvn release:perform -DdryRun=true', 'yarn npm publish --dry-run'],
  ...['npm_config_dry_run=true npm publish', 'npm publish --no-dry-run --dry-run', 'az config param-persist delete'],
  ...['gsutil rsync -r . gs://b', 'gsutil rsync -dn . gs://b', 'docker buildx bake', 'docker build -o out .'],
  ...[
    'npm publish --dry-run',
    'npm publish --help',
    'npm publish --registry http://localhost:4873',
    'npm view publish',
  ],
  ...['npm_config_registry=http://127.0.0.1:4873 npm publish', 'cargo publish -n', 'cargo yank --undo --version 1 a'],
  ...[
    './gradlew publishToMavenLocal',
    'mvn install',
    'docker push localhost:5000/shop',
    'gh release create v1 --draft',
  ],
  ...['git commit -m "npm publish; psql -c drop table x"', 'echo terraform destroy', 'psql shop -f report.sql'],
  ...['psql shop -c "delete from t where id = 1"', 'psql shop_test -c "drop table t"', 'dropdb shop_test'],
  `psql shop -c "insert into log values ('; drop table t') -- ; truncate t"`,
  `mysql shop -e "select 'it\\'s; drop table t'"`,
  "psql shop -c 'create function f() as $x$ begin; truncate t; end $x$'",
  'psql shop -c "create temp table t (a int); drop table t"',
  'psql shop -c "alter table t alter column a drop not null, drop constraint c"',
  ...['sqlite3 :memory: "drop table t"', 'sqlite3 /tmp/x.db "drop table t"', 'sqlite3 gone.db "drop table t"'],
  ...['sqlite3 empty.db "drop table t"', 'docker exec db psql shop_test -c "truncate t"', 'redis-cli get flushall'],
  `mongosh shop --eval "db.t.deleteMany({ a: 1 }); print('db.t.drop()')"`,
  ...['npx prisma migrate reset', 'npx prisma db push', 'cd web && rails db:reset', 'supabase db reset'],
  ...['cd site && ./manage.py flush', 'cd web && docker compose exec app bin/rails db:reset'],
  ...['terraform plan -destroy', 'terraform apply', 'kubectl delete pod web-1', 'kubectl delete ns a --dry-run=client'],
  ...['kubectl config use-context kind-dev && kubectl delete ns shop', 'aws s3 rm s3://b --recursive --dryrun'],
  ...['aws --endpoint-url http://localhost:4566 s3 rb s3://b', 'aws s3 ls', 'gcloud config configurations delete a'],
  ...['docker compose down', 'docker rm -f web', 'docker volume rm shop_test_data', 'docker compose -p e2e down -v'],
  ...['scp web:/etc/app.conf .', 'scp wipe.sql web:/tmp/', 'rsync -avn dist/ web:site', 'rsync -ab dist/ web:site'],
  ...['ssh web rm -rf /tmp/build app/node_modules', 'ssh web "grep rm -r /srv"', 'docker exec web rm -rf /app/cache'],
  ...['gh api repos/a/b/branches/main/protection', 'gh pr view 12', 'gh pr merge 12 --disable-auto'],
];

describe('built-in rules', () => {
  test.each(Object.entries(ASKS))('%s names its target, and no password', async (rule, rows) => {
    const { losses } = project();
    for (const [command, says] of rows) {
      const found = await losses(command);
      expect
        .soft(found, command)
        .toMatchObject([{ rule: `guard/${rule}`, says: expect.stringContaining(says), state: expect.any(String) }]);
      expect.soft(JSON.stringify(found) + withoutCredentials(command)).not.toContain('hunter2');
      expect.soft(command).toMatch(OUTSIDE_TRIGGER);
    }
  });

  test('rehearsals, data and disposable targets are free', async () => {
    const { losses } = project();
    for (const command of FREE) expect.soft(await losses(command), command).toEqual([]);
  });

  test('everyday commands do not load the parser', () => {
    const commands = ['npm test', 'git push', 'gh pr view 1', 'docker ps', 'kubectl get pods', 'curl localhost:3000'];
    expect(commands.filter((command) => OUTSIDE_TRIGGER.test(command))).toEqual([]);
  });

  test.each([
    'psql "$(cat url)" -c "drop table t"',
    'kubectl delete ns "$NAME"',
    'docker volume ls -q | xargs docker volume rm',
    'npm publish --registry "$WHERE"',
  ])('a target that only the shell can tell has no state: %s', async (command) => {
    expect(await project().losses(command)).toMatchObject([
      { state: null, unmeasured: expect.stringMatching(/Spell/) },
    ]);
  });
});

describe('the same words lose their approval', () => {
  test.each([
    ['npm publish', { 'package.json': '{ "name": "shop", "version": "1.3.0" }' }],
    ['npm publish', { 'new.js': '' }],
    ['npm publish', { 'dist/index.js': '' }],
    ['twine upload dist/*', { 'dist/cart-2.0.whl': 'other' }],
    ['psql $DATABASE_URL -c "truncate t"', { '.env': `DATABASE_URL=${SHARED}` }],
    ['psql shop -f wipe.sql', { 'wipe.sql': 'TRUNCATE orders CASCADE;' }],
    ['kubectl delete ns shop', { 'home/.kube/config': kubeconfig('tunnel') }],
    ['terraform destroy', { '.terraform/environment': 'live' }],
    ['aws s3 rb s3://b', { 'home/.aws/credentials': '[default]\naws_access_key_id = other' }],
    ['scp wipe.sql web:', { 'home/.ssh/config': 'Host web\n  HostName web2.example.com' }],
    ['scp wipe.sql web:', { 'wipe.sql': '' }],
  ])('%s, after %o', async (command, files) => {
    const { repo, state } = project();
    const before = await state(command);
    repo.write({ 'node_modules/a.js': '' });
    expect(await state(command)).toBe(before);
    repo.write(files);
    expect([before, null]).not.toContain(await state(command));
  });

  test('a merge, after another commit', async () => {
    const { repo, state } = project();
    const before = await state('gh pr merge');
    repo.commit();
    expect([before, null]).not.toContain(await state('gh pr merge'));
  });

  test('a disposable database asks once the environment points at a shared one', async () => {
    const { losses } = project();
    expect(await losses('prisma migrate reset')).toEqual([]);
    expect(await losses('prisma migrate reset', { DATABASE_URL: SHARED })).toMatchObject([
      { says: 'wipes the database shop at db.example.com:5432', unmeasured: expect.stringContaining('cannot see') },
    ]);
  });
});

describe("the project's own patterns", () => {
  test("are bound to a named seat's occupant and to the script", async () => {
    const { repo, context, occupants, losses, state } = project();
    context.guard.ask = [{ command: './reset-seat.sh', says: 'wipes a conversation', about: [] }];
    const command = 'bash reset-seat.sh lead';
    const [first] = await losses(command);
    expect(first).toMatchObject({ says: 'wipes a conversation', about: [{ kind: 'seat', name: 'lead' }] });
    expect(await state(command)).toBe(first.state);
    occupants.lead = 'second';
    const second = await state(command);
    repo.write({ 'reset-seat.sh': 'echo more' });
    expect(new Set([null, first.state, second, await state(command)]).size).toBe(4);
    expect(await losses('./reset-seat.sh --seat=watcher')).toMatchObject([
      { state: null, unmeasured: expect.stringContaining('seat:watcher') },
    ]);
    expect(await state('./reset-seat.sh "$WHO"')).toBeNull();
    expect(await losses('cat reset-seat.sh')).toEqual([]);
  });

  test('take paths and branches, and say when there is nothing to measure', async () => {
    const { repo, context, losses } = project();
    context.guard.ask = [
      { command: 'make ship', about: ['dist', 'gone'] },
      { command: 'make page', about: [] },
    ];
    const about = [
      { kind: 'path', name: repo.path('dist') },
      { kind: 'branch', name: 'gone' },
    ];
    expect(await losses('make ship')).toMatchObject([{ rule: 'guard/project', about, state: null }]);
    expect(await losses('make page')).toMatchObject([
      { says: expect.stringContaining('make page'), state: expect.any(String), unmeasured: expect.any(String) },
    ]);
  });
});
