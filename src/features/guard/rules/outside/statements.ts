/** Something that a statement does away with. */
export interface Destruction {
  /** In the plain form, such as "drop the table users". */
  deed: string;
  /** The database, where the statement or one before it names another than the connection's. */
  database?: string;
}

export type Dialect = 'postgres' | 'mysql' | 'sqlite' | 'mongo' | 'redis';

const SQL_DATA =
  /--.*|\/\*(?!!)[\s\S]*?(?:\*\/|$)|(?<!\bDO\s+)\$(\w*)\$[\s\S]*?(?:\$\1\$|$)|\bE'(?:[^'\\]|\\[\s\S])*'|'[^']*'/gi;
const MYSQL_DATA = /(?:-- |#).*|\/\*(?!!)[\s\S]*?(?:\*\/|$)|'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"/g;
const SCRIPT_DATA =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|(?<!(?:Collection|DB|use)\(|\[)(["'`])(?:(?!\1)[^\\\n]|\\.)*\1|(["'])[\w-]+\2/g;
/** What may stand before a statement without a semicolon. */
const LEAD = /^(?:(?:do \$\w*\$|begin|\/\*!\d*|explain analyze|if .*? then|with .*\)(?= delete )) )+/i;
const TEMPORARY = /^create (?:global |local )?temp(?:orary)? table (?:if not exists )?([^ (]+)/i;
const SWITCH = /^(?:use|\\c|\\connect|\.open|attach(?: database)?) (\S+)/i;

/** A statement, with the names as its last group, and what it does to them. */
const STATEMENTS: [RegExp, deed: string][] = [
  [/^drop table (?:if exists )?(.+)/i, 'drop the table'],
  [/^drop database (?:if exists )?([^ ]+)/i, 'drop the database'],
  [/^drop schema (?:if exists )?(.+)/i, 'drop the schema'],
  [/^drop owned by (.+)/i, 'drop everything owned by'],
  [/^truncate (?:table )?(?:only )?(.+)/i, 'empty the table'],
  [/^delete from (?:only )?([^ ]+)(?:(?!.*\b(?:where|limit)\b)| where (?:true|1 ?= ?1|1)$)/i, 'empty the table'],
  [
    /^alter table (?:if exists )?(?:only )?([^ ]+) (?:.*, ?)?drop (?!constraint|index|key|primary|foreign|check)/i,
    'drop a part of the table',
  ],
];

function sqlDestructions(text: string, dialect: Dialect): Destruction[] {
  const code = text.replace(dialect === 'mysql' ? MYSQL_DATA : SQL_DATA, (data) =>
    /^[-#/]/.test(data) ? ' ' : " '' ",
  );
  const temporary = new Set<string>();
  const found: Destruction[] = [];
  let current: string | undefined;
  for (const part of code.replace(/^[ \t]*([\\.][a-z]|use ).*/gim, ';$&;').split(';')) {
    const statement = part.replace(/["`]/g, '').replace(/\s+/g, ' ').trim().replace(LEAD, '');
    current = SWITCH.exec(statement)?.[1]?.replace("''", 'that it attaches') ?? current;
    temporary.add(TEMPORARY.exec(statement)?.[1]?.toLowerCase() ?? '');
    const [pattern, verb] = STATEMENTS.find(([each]) => each.test(statement)) ?? [];
    for (const item of pattern?.exec(statement)?.[1]?.split(',') ?? []) {
      const [name = ''] = item.trim().split(' ');
      if (temporary.has(name.toLowerCase()) || /^(pg_)?temp\./i.test(name)) continue;
      const isWhole = verb === 'drop the database' || (dialect === 'mysql' && verb === 'drop the schema');
      const column = / drop (?:column )?(?:if exists )?(?!constraint|partition)([^ ,]+)/i.exec(statement)?.[1];
      const owner = dialect === 'mysql' && name.includes('.') ? name.split('.')[0] : current;
      found.push({
        deed: column ? `drop the column ${name}.${column}` : `${verb} ${name}`,
        database: isWhole ? name : owner,
      });
    }
  }
  return found;
}

function mongoDestructions(text: string): Destruction[] {
  const code = text.replace(SCRIPT_DATA, (data, _, name) => (name ? data : ' '));
  const calls =
    /(?:\buse\W+|getSiblingDB\(\W)([\w-]+)|(?<![\w-])([\w-]+)[\]"')]*\.(drop|dropDatabase|deleteMany|remove)\(\s*(?:\{\s*\}\s*)?\)/g;
  const found: Destruction[] = [];
  let database: string | undefined;
  const spaced = code.replace(/getSiblingDB\(\W[\w-]+\W\)/g, '$& db');
  for (const [, other, name, method] of spaced.matchAll(calls)) {
    database = other ?? database;
    if (method === 'dropDatabase') found.push({ deed: 'drop everything', database });
    else if (method) found.push({ deed: `${method === 'drop' ? 'drop' : 'empty'} the collection ${name}`, database });
  }
  return found;
}

/** Comments and string literals are data, and temporary tables are nobody's loss. */
export function destructionsIn(text: string, dialect: Dialect): Destruction[] {
  if (dialect === 'redis') return /^[ \t]*flush(all|db)\b/im.test(text) ? [{ deed: 'delete every key' }] : [];
  return dialect === 'mongo' ? mongoDestructions(text) : sqlDestructions(text, dialect);
}
