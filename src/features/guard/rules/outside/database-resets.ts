import { hostedApp } from '../../measure/accounts.ts';
import {
  type AddressReader,
  addressIn,
  alembic,
  django,
  drizzle,
  ecto,
  flyway,
  fromVariables,
  knex,
  prisma,
  rails,
  typeorm,
} from '../../measure/databases.ts';
import { filesMatching, readText } from '../../measure/files.ts';
import { ToolArguments } from './arguments.ts';
import { type Call, hazardOf, lookupOf, type OutsideRule, type Target } from './call.ts';
import { isOnThisMachine, nameOf, soundsLive } from './disposable.ts';

const VALUED =
  '--schema --settings --database --env -e --environment --db-url --url --workdir --config -c -d --dataSource --knexfile --app -x -url -configFiles -Dflyway.url';
const STAGES = ['RAILS_ENV', 'RACK_ENV', 'MIX_ENV', 'APP_ENV', 'NODE_ENV'];
/** Words in front of a framework's own program. */
const LAUNCHER =
  /^(?:(?:pnpm|yarn|bun|npm)(?: run)? |(?:python[\d.]*|php|ruby|(?:ts-)?node|tsx|symfony|sail) (?:\S*\/)?)/;

const supabase: AddressReader = () => ({ host: 'localhost' });

interface Reset {
  /** Matches the program and its operands. */
  command: RegExp;
  read: AddressReader;
  /** Without one of these options it loses nothing. */
  needs?: string;
  /** Nor with one of these. */
  unless?: string;
  /** It drops only what the schema no longer has. */
  isPush?: boolean;
}

const RESETS: Reset[] = [
  { command: /^prisma migrate reset/, read: prisma },
  { command: /^prisma db push/, read: prisma, needs: '--force-reset' },
  { command: /^prisma db push/, read: prisma, needs: '--accept-data-loss', isPush: true },
  { command: /^drizzle-kit push/, read: drizzle, needs: '--force', isPush: true },
  { command: /^alembic (.* )?downgrade (\S+@)?base$/, read: alembic, unless: '--sql' },
  { command: /^flask (.* )?db downgrade base$/, read: fromVariables, unless: '--sql' },
  {
    command:
      /^(rails|rake) (.* )?db:(drop|reset|purge|setup|truncate_all|(schema|structure|fixtures):load|migrate:reset|seed:replant|migrate (.* )?VERSION=0$)/,
    read: rails,
  },
  {
    command: /^(manage\.py|django(-admin)?) (flush|reset_db|reset_schema|migrate \w+ zero)\b/,
    read: django,
    unless: '--fake --plan',
  },
  { command: /^artisan (migrate:(fresh|refresh|reset)|db:wipe)/, read: fromVariables, unless: '--pretend' },
  { command: /^mix (.* )?ecto\.(drop|reset)/, read: ecto },
  { command: /^sequelize(-cli)? db:(drop|migrate:undo:all)/, read: fromVariables },
  { command: /^knex migrate:rollback/, read: knex, needs: '--all' },
  { command: /^(typeorm\S*|cli\.js) schema:drop/, read: typeorm },
  { command: /^(typeorm\S*|cli\.js) schema:sync/, read: typeorm, isPush: true },
  {
    command: /^(console (doctrine:(database|schema):drop|d:[ds]:d)|\S+ orm:schema-tool:drop)/,
    read: fromVariables,
    needs: '--force -f',
  },
  { command: /^console (doctrine:schema:update|d:s:u)/, read: fromVariables, needs: '--force -f', isPush: true },
  {
    command: /^console (doctrine:fixtures:load|d:f:l|doctrine:migrations:migrate (first|0)$)/,
    read: fromVariables,
    unless: '--append',
  },
  { command: /^(flyway (.* )?clean\b|mvnw? (.* )?flyway:clean|gradlew? (.* )?\S*flywayClean)/, read: flyway },
  { command: /^supabase db reset/, read: supabase },
];

function stageOf({ env }: Call, args: ToolArguments): string {
  const assigned = args.operands.find((word) => word.startsWith('RAILS_ENV='))?.split('=')[1];
  return (
    assigned ?? args.value('--env -e --environment') ?? STAGES.map((name) => env[name]).find(Boolean) ?? 'development'
  );
}

function measure(call: Call, { read, isPush }: Reset): Target | undefined {
  const args = new ToolArguments(call.words, VALUED);
  const unmeasured = 'Readback does not connect to the database, so it cannot see what is in it.';
  if (args.has('--linked'))
    return { says: 'wipes the linked database', account: hostedApp('supabase')(lookupOf(call, args)), unmeasured };
  const verb = isPush ? 'drops what the schema lacks from' : 'wipes';
  // A container on this machine most often runs the project that is here.
  const cwd = call.place?.account().isLocal ? call.launcher?.cwd : call.cwd;
  const [stage, url] = [stageOf(call, args), args.value('--db-url --url')];
  // The file that `dotenv` loads is not among the step's words.
  const isHidden = call.wrappers.includes('dotenv') && !call.env.DATABASE_URL;
  const address = url ? addressIn(url) : isHidden ? undefined : read(lookupOf({ ...call, cwd }, args), stage);
  if (!address)
    return {
      says: `${verb} the project's database`,
      states: [stage, ...(cwd ? [cwd, ...filesMatching(`${cwd}/.env*`).map((file) => readText(file) ?? '')] : [])],
      unmeasured: 'Readback cannot tell which database that is from the files that it can read.',
    };
  const isPlain = !/\$|unknown/.test(JSON.stringify(address)) && !args.value('--database');
  const isLive = [stage, address.database, address.file].some(soundsLive);
  if (isPlain && !isLive && isOnThisMachine(address, call)) return undefined;
  return { says: `${verb} ${nameOf(address, call)}`, unmeasured };
}

/** A framework's command that throws the whole database away. */
export const resetRule: OutsideRule = (call) => {
  const args = new ToolArguments(call.words, VALUED);
  const line = args.line.replace(LAUNCHER, '');
  const reset = RESETS.find(
    ({ command, needs, unless = '' }) => command.test(line) && (!needs || args.has(needs)) && !args.has(unless),
  );
  if (!reset || args.isRehearsal) return [];
  const pointsAway =
    call.place?.kind === 'host' ||
    args.has('--linked') ||
    soundsLive(stageOf(call, args)) ||
    !isOnThisMachine(addressIn(args.value('--db-url --url -url') ?? call.env.DATABASE_URL), {
      ...call,
      place: undefined,
    });
  const kind = { rule: 'guard/database', may: 'wipe a database', isRoutine: !pointsAway } as const;
  return [hazardOf(call, kind, (loaded) => measure(loaded, reset))];
};
