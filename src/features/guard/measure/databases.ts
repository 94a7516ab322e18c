import { dirname, join, resolve } from 'node:path';
import { valueAt } from '../../../tools/manifests/syntax/value.ts';
import type { Lookup } from './accounts.ts';
import { findUp, inHome, parseConfig, readConfig, readText, readVariables, textAt, type Variables } from './files.ts';

/** Where a database is. It holds no credentials. */
export interface Address {
  /** Absent for the client's default, which is this machine. */
  host?: string;
  port?: string;
  database?: string;
  /** Of an SQLite database. */
  file?: string;
}

/** Reads a URL or libpq's `key=value` form. Any other text is a database's name. */
export function addressIn(given: string | undefined): Address {
  if (!given) return {};
  const text = given.replace(/^jdbc:/, '');
  const file = /^(?:file|sqlite3?(?:\+\w+)?):(?:\/\/\/?)?([^?]*)/.exec(text)?.[1];
  if (file !== undefined) return { file };
  const key = (name: string, within: string): string | undefined =>
    new RegExp(`(?:^|[\\s?&;])${name}=['"]?([^\\s&;'"]+)`).exec(within)?.[1];
  if (!text.includes('://'))
    return text.includes('=')
      ? { host: key('host(?:addr)?', text), port: key('port', text), database: key('dbname', text) }
      : { database: text };
  // A password may hold any character, so everything up to the last `@` goes.
  const rest = text.slice(Math.max(text.indexOf('://') + 3, text.lastIndexOf('@') + 1));
  const [, host, port, database] = /^([^/?;]*?)(?::(\d+))?(?:\/([^?;]*))?(?:[?;]|$)/.exec(rest) ?? [];
  return { host: key('host', rest) ?? (host || undefined), port, database: database || key('database', rest) };
}

/** Each part from the first address that has it. */
export function firstOf(...addresses: Address[]): Address {
  const part = (key: keyof Address): string | undefined => addresses.find((address) => address[key])?.[key];
  return { host: part('host'), port: part('port'), database: part('database'), file: part('file') };
}

export function postgresDefaults(env: Variables, service: string | undefined = env.PGSERVICE): Address {
  const services = service ? readConfig(env.PGSERVICEFILE ?? inHome(env, '.pg_service.conf'), 'ini') : undefined;
  const [host, port, database] = ['host', 'port', 'dbname'].map((key) => textAt(services, service ?? '', key));
  return firstOf(
    { host: host ?? (service && `the service ${service}`), port, database },
    { host: env.PGHOST ?? env.PGHOSTADDR, port: env.PGPORT, database: env.PGDATABASE },
  );
}

export function mysqlDefaults({ cwd = '/', env, option }: Lookup): Address {
  const file = option('--defaults-file --defaults-extra-file');
  const login = option('--login-path');
  const config = readConfig(file ? resolve(cwd, file) : inHome(env, '.my.cnf'), 'ini');
  const [host, port, database] = ['host', 'port', 'database'].map(
    (key) => textAt(config, 'mysql', key) ?? textAt(config, 'client', key),
  );
  return firstOf(
    { host: login ? `the login path ${login}` : host, port, database },
    { host: env.MYSQL_HOST, port: env.MYSQL_TCP_PORT },
  );
}

/** What a framework sees: the environment, then the nearest `.env` files for its stage. */
function frameworkVariables({ cwd, env }: Lookup, stage: string): Variables {
  const names = ['.env', `.env.${stage}`, '.env.local', `.env.${stage}.local`];
  return Object.assign({}, ...names.map((name) => readVariables(findUp(cwd, name))), env);
}

/** A framework's database, or undefined when only its code could tell. */
export type AddressReader = (lookup: Lookup, stage: string) => Address | undefined;

export const fromVariables: AddressReader = (lookup, stage) => {
  const { DATABASE_URL, DB_URL, DB_HOST, DB_PORT, DB_DATABASE, DB_NAME, DB_CONNECTION } = frameworkVariables(
    lookup,
    stage,
  );
  if (DATABASE_URL || DB_URL) return addressIn(DATABASE_URL || DB_URL);
  if (DB_CONNECTION === 'sqlite') return { file: DB_DATABASE ?? 'database/database.sqlite' };
  return DB_HOST ? { host: DB_HOST, port: DB_PORT, database: DB_DATABASE ?? DB_NAME } : undefined;
};

export const prisma: AddressReader = (lookup, stage) => {
  const { cwd, env, option } = lookup;
  const files = ['prisma.config.ts', option('--schema') ?? 'prisma/schema.prisma', 'schema.prisma'];
  const text = files.map((file) => readText(cwd && resolve(cwd, file)) ?? '').join('\n');
  // Migrations go through `directUrl` where there is one.
  const [source = ''] = ['directUrl', 'url'].flatMap(
    (key) => new RegExp(`^(?:[ \\t]*|.*\\{ *)${key} *[=:] *(.+)`, 'm').exec(text)?.[1] ?? [],
  );
  const name = /env\W{1,2}(\w+)/.exec(source)?.[1];
  // Prisma reads no `.env.local`.
  const variables = {
    ...readVariables(cwd && join(cwd, 'prisma/.env')),
    ...readVariables(findUp(cwd, '.env')),
    ...env,
  };
  const url = name ? variables[name] : /^["'](.+?)["']/.exec(source)?.[1];
  return url ? addressIn(url) : source ? undefined : fromVariables(lookup, stage);
};

export const rails: AddressReader = (lookup, stage) => {
  const variables = frameworkVariables(lookup, stage);
  const text = readText(findUp(lookup.cwd, 'config/database.yml'))?.replace(/<%=?(.*?)%>/g, (_, code: string) => {
    const [, name, fallback] = /^ *ENV\W(?:fetch\()?["'](\w+)["'](?:[^"'\n]*["']([^"']*))?/.exec(code) ?? [];
    return name ? (variables[name] ?? fallback ?? '') : 'unknown';
  });
  const section = valueAt(parseConfig(text, 'yaml'), stage);
  const config = valueAt(section, 'primary') ?? section;
  const [url = variables.DATABASE_URL, host, port, database] = ['url', 'host', 'port', 'database'].map((key) =>
    textAt(config, key),
  );
  if (!url && textAt(config, 'adapter') === 'sqlite3') return { file: database };
  return url || config ? firstOf(addressIn(url), { host, port, database }, postgresDefaults(variables)) : undefined;
};

/** Settings that are code count only where they spell the host out. */
function spelledOut(text: string, hostKey: string, nameKey: string): Address | undefined {
  const values = (key: string): (string | undefined)[] =>
    [...text.matchAll(new RegExp(`${key}["']?: *(?:["']([^"'\\n]*)["'])?`, 'g'))].map((match) => match[1]);
  const [host, ...others] = values(hostKey);
  return host === undefined || others.length > 0 ? undefined : { host, database: values(nameKey)[0] };
}

export const django: AddressReader = (lookup, stage) => {
  const manage = findUp(lookup.cwd, 'manage.py');
  const module =
    lookup.option('--settings') ??
    lookup.env.DJANGO_SETTINGS_MODULE ??
    /DJANGO_SETTINGS_MODULE["'], *["']([\w.]+)/.exec(readText(manage) ?? '')?.[1];
  const settings = readText(manage && join(dirname(manage), `${module?.replaceAll('.', '/')}.py`)) ?? '';
  const databases = /^DATABASES *=[\s\S]*?^\}/m.exec(settings)?.[0] ?? '';
  const isSqlite = databases.includes('sqlite3') && !/postg|mysql|oracle|env|_url/i.test(databases);
  return isSqlite ? { file: 'db.sqlite3' } : (spelledOut(databases, 'HOST', 'NAME') ?? fromVariables(lookup, stage));
};

/** The address in settings that are code: a variable or a text for the URL, or else for the host and the name. */
function inCode(text: string, variables: Variables): Address | undefined {
  const valueFor = (keys: string): string | undefined => {
    const found = [...text.matchAll(new RegExp(`\\b(?:${keys})["']? *[:=] *([^\\s{][^\\n]*)`, 'g'))];
    if (found.length !== 1) return found.length > 1 ? 'unknown' : undefined;
    const code = found[0]?.[1] ?? '';
    const [, name, fallback] =
      /^[\w.]*env\w*\W{1,3}(?:get\(["'])?(\w+)[^\w,]*(?:(?:\|\||\?\?) *["']([^"']*))?/i.exec(code) ?? [];
    return name ? (variables[name] ?? fallback ?? 'unknown') : (/^["'`]([^"'`]*)/.exec(code)?.[1] ?? 'unknown');
  };
  const [url, host, database] = ['url|connection|connectionString|filename', 'host', 'database'].map(valueFor);
  if ([url, host, database].includes('unknown')) return undefined;
  if (url) return url.includes(':') ? addressIn(url) : { file: url };
  return host ? { host, database } : database && /sqlite/.test(text) ? { file: database } : undefined;
}

/** For a tool whose settings are in the file that an option names, or in one of the usual ones. */
function fromSettings(
  options: string,
  usual: string[],
  partFor = (text: string, _stage: string): string => text,
): AddressReader {
  return (lookup, stage) => {
    const named = lookup.option(options);
    const files = named
      ? [named]
      : usual.flatMap((stem) => ['ts', 'js', 'mjs', 'cjs', 'json'].map((ending) => `${stem}.${ending}`));
    const text = files.map((file) => readText(lookup.cwd && resolve(lookup.cwd, file))).find(Boolean);
    return text ? inCode(partFor(text, stage), frameworkVariables(lookup, stage)) : fromVariables(lookup, stage);
  };
}

export const drizzle: AddressReader = fromSettings('--config', ['drizzle.config']);
export const typeorm: AddressReader = fromSettings('-d --dataSource', ['ormconfig', 'src/data-source', 'data-source']);
export const knex: AddressReader = fromSettings('--knexfile', ['knexfile'], (text, stage) => {
  const parts = text.split(/(?=\b(?:development|test|staging|production)["']?: *\{)/);
  return parts.find((part) => part.startsWith(stage)) ?? text;
});

export const alembic: AddressReader = (lookup, stage) => {
  const named = lookup.option('-c --config');
  const file = named && lookup.cwd ? resolve(lookup.cwd, named) : findUp(lookup.cwd, 'alembic.ini');
  const setting = (key: string): string | undefined =>
    new RegExp(`^${key} *= *(\\S+)`, 'm').exec(readText(file) ?? '')?.[1]?.replace('%(here)s', '.');
  const script = readText(file && resolve(dirname(file), setting('script_location') ?? '.', 'env.py')) ?? '';
  const url = /set_main_option|create_(async_)?engine\(/.test(script) ? undefined : setting('sqlalchemy\\.url');
  return url && !/^driver:|%\(/.test(url) ? addressIn(url) : fromVariables(lookup, stage);
};

export const flyway: AddressReader = (lookup, stage) => {
  const { cwd, env, option } = lookup;
  const files = [
    option('-configFiles') ?? [],
    'flyway.toml',
    'flyway.conf',
    'conf/flyway.conf',
    'pom.xml',
    'build.gradle',
    'build.gradle.kts',
  ].flat();
  const urls = files.flatMap(
    (file) =>
      readText(cwd && resolve(cwd, file))
        ?.replace(/^ *#.*/gm, '')
        .match(/jdbc:[^\s"'<]+/g) ?? [],
  );
  const url = option('-url -Dflyway.url') ?? env.FLYWAY_URL ?? urls[0];
  return url ? (url !== urls[0] || urls.length === 1 ? addressIn(url) : undefined) : fromVariables(lookup, stage);
};

export const ecto: AddressReader = (lookup, stage) => {
  const config = readText(findUp(lookup.cwd, `config/${stage === 'development' ? 'dev' : stage}.exs`));
  return spelledOut(config ?? '', 'hostname', 'database') ?? fromVariables(lookup, stage);
};
