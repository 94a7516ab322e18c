import { type Address, addressIn, firstOf, mysqlDefaults, postgresDefaults } from '../../measure/databases.ts';
import { ToolArguments } from './arguments.ts';
import { type Call, lookupOf } from './call.ts';
import type { Dialect } from './statements.ts';

export interface Client {
  dialect: Dialect;
  valued: string;
  /** The statements that its words spell out or stand for. */
  statements(args: ToolArguments): string[];
  files?(args: ToolArguments): string[];
  address(args: ToolArguments, call: Call): Address;
}

const flagged = (args: ToolArguments, port: string): Address => ({
  host: args.value('-h --host'),
  port: args.value(port),
});

const postgres: Client = {
  dialect: 'postgres',
  valued: '-c --command -d --dbname -f --file -h --host -p --port -U --username -v --set -o -F -P -j --maintenance-db',
  statements: (args) => args.values('-c --command'),
  files: (args) => args.values('-f --file'),
  address(args, { env }) {
    const named = args.value('-d --dbname') ?? args.operands[0];
    const defaults = postgresDefaults(env, /\bservice=(\w+)/.exec(named ?? '')?.[1]);
    return firstOf(addressIn(named), flagged(args, '-p --port'), defaults, { database: args.value('-U --username') });
  },
};
const mysql: Client = {
  dialect: 'mysql',
  valued: '-e --execute -D --database -h --host -P --port -u --user -S --socket',
  statements: (args) => args.values('-e --execute'),
  address: (args, call) =>
    firstOf(
      { ...flagged(args, '-P --port'), database: args.value('-D --database') ?? args.operands[0] },
      mysqlDefaults(lookupOf(call, args)),
    ),
};
const mongo: Client = {
  dialect: 'mongo',
  valued: '--eval --host --port -u --username -p --password --authenticationDatabase -f --file',
  statements: (args) => args.values('--eval'),
  files: (args) => [...args.values('-f --file'), ...args.operands.filter((word) => word.endsWith('.js'))],
  address(args) {
    const named = args.operands
      .find((word) => !word.endsWith('.js'))
      ?.replace(/^[^:/]+(:\d+)?\/(?!\/)/, 'mongodb://$&');
    return firstOf(addressIn(named), flagged(args, '--port'));
  },
};
const redis: Client = {
  dialect: 'redis',
  valued: '-h -p -a -n -u -s --user --pass',
  statements: ({ operands }) => operands.slice(0, 1),
  address: (args) => firstOf(addressIn(args.value('-u')), { ...flagged(args, '-p'), database: args.value('-n') }),
};

export const CLIENTS: Map<string, Client> = new Map<string, Client>(
  Object.entries({
    psql: postgres,
    dropdb: { ...postgres, statements: ({ operands }) => operands.map((name) => `drop database ${name}`) },
    pg_restore: {
      ...postgres,
      valued: postgres.valued.replace('-c --command ', ''),
      statements: (args) => (args.has('-c --clean') && args.has('-d --dbname') ? ['drop table *'] : []),
      files: undefined,
    },
    mysql,
    mariadb: mysql,
    mysqladmin: { ...mysql, statements: ({ operands: [verb, name] }) => [`${verb} database ${name}`] },
    sqlite3: {
      dialect: 'sqlite',
      valued: '-cmd -init -separator -newline -nullvalue',
      statements: (args) => (args.has('-readonly') ? [] : [...args.values('-cmd'), ...args.operands.slice(1)]),
      files: (args) => args.values('-init'),
      address: ({ operands: [file = ':memory:'] }) => ({ file: addressIn(file).file ?? file }),
    },
    mongosh: mongo,
    mongo,
    'redis-cli': redis,
    'valkey-cli': redis,
    wrangler: {
      dialect: 'sqlite',
      valued: '--command --file --env',
      statements: (args) => (args.has('--remote') ? args.values('--command') : []),
      files: (args) => (args.has('--remote') ? args.values('--file') : []),
      address: ({ operands }) => ({ host: 'Cloudflare D1', database: operands[2] }),
    },
  } satisfies Record<string, Client>),
);

/** MySQL's `-pSECRET` would pass for a row of short options. */
export function argumentsOf({ words }: Call, { dialect, valued }: Client): ToolArguments {
  return new ToolArguments(dialect === 'mysql' ? words.filter((word) => !word.startsWith('-p')) : words, valued);
}
