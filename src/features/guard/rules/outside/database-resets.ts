import { hostedApp } from '../../measure/accounts.ts';
import { type AddressReader, addressIn, django, ecto, fromVariables, prisma, rails } from '../../measure/databases.ts';
import { filesMatching, readText } from '../../measure/files.ts';
import { ToolArguments } from './arguments.ts';
import { type Call, hazardOf, lookupOf, type OutsideRule, type Target } from './call.ts';
import { isOnThisMachine, nameOf, soundsLive } from './disposable.ts';

const VALUED = '--schema --settings --database --env -e --environment --db-url --url --workdir --config';
const STAGES = ['RAILS_ENV', 'RACK_ENV', 'MIX_ENV', 'APP_ENV', 'NODE_ENV'];
/** Words in front of a framework's own program. */
const LAUNCHER = /^(?:(?:pnpm|yarn|bun|npm)(?: run)? |(?:python[\d.]*|php|ruby|node) (?:\S*\/)?)/;

const supabase: AddressReader = () => ({ host: 'localhost' });

/** A command, where its database is found, and the options without which it loses nothing. */
const RESETS: [RegExp, AddressReader, needs?: string][] = [
  [/^prisma migrate reset/, prisma],
  [/^prisma db push/, prisma, '--force-reset --accept-data-loss'],
  [/^(rails|rake) (.* )?db:(drop|reset|purge|truncate_all|schema:load|migrate:reset|seed:replant)/, rails],
  [/^(manage\.py|django-admin) (flush|reset_db)\b/, django],
  [/^artisan (migrate:(fresh|refresh|reset)|db:wipe)/, fromVariables],
  [/^mix (.* )?ecto\.(drop|reset)/, ecto],
  [/^(sequelize(-cli)? db:(drop|migrate:undo:all)|typeorm\S* schema:drop)/, fromVariables],
  [/^console doctrine:(database|schema):drop/, fromVariables, '--force -f'],
  [/^supabase db reset/, supabase],
];

function stageOf({ env }: Call, args: ToolArguments): string {
  const assigned = args.operands.find((word) => word.startsWith('RAILS_ENV='))?.split('=')[1];
  return (
    assigned ?? args.value('--env -e --environment') ?? STAGES.map((name) => env[name]).find(Boolean) ?? 'development'
  );
}

function measure(call: Call, read: AddressReader): Target | undefined {
  const args = new ToolArguments(call.words, VALUED);
  const unmeasured = 'Readback does not connect to the database, so it cannot see what is in it.';
  if (args.has('--linked'))
    return { says: 'wipes the linked database', account: hostedApp('supabase')(lookupOf(call, args)), unmeasured };
  // A container on this machine most often runs the project that is here.
  const cwd = call.place?.account().isLocal ? call.launcher?.cwd : call.cwd;
  const [stage, url] = [stageOf(call, args), args.value('--db-url --url')];
  // The file that `dotenv` loads is not among the step's words.
  const isHidden = call.wrappers.includes('dotenv') && !call.env.DATABASE_URL;
  const address = url ? addressIn(url) : isHidden ? undefined : read(lookupOf({ ...call, cwd }, args), stage);
  if (!address)
    return {
      says: "wipes the project's database",
      states: [stage, ...(cwd ? [cwd, ...filesMatching(`${cwd}/.env*`).map((file) => readText(file) ?? '')] : [])],
      unmeasured: 'Readback cannot tell which database that is from the files that it can read.',
    };
  const isPlain = !/\$|unknown/.test(JSON.stringify(address)) && !args.value('--database');
  const isLive = [stage, address.database, address.file].some(soundsLive);
  if (isPlain && !isLive && isOnThisMachine(address, call)) return undefined;
  const isPartial = args.has('--accept-data-loss') && !args.has('--force-reset');
  return { says: `${isPartial ? 'drops what the schema lacks from' : 'wipes'} ${nameOf(address, call)}`, unmeasured };
}

/** A framework's command that throws the whole database away. */
export const resetRule: OutsideRule = (call) => {
  const args = new ToolArguments(call.words, VALUED);
  const line = args.line.replace(LAUNCHER, '');
  const [, read, needs] = RESETS.find(([command]) => command.test(line)) ?? [];
  if (!read || args.isRehearsal || (needs && !args.has(needs))) return [];
  const pointsAway =
    call.place?.kind === 'host' ||
    args.has('--linked') ||
    soundsLive(stageOf(call, args)) ||
    !isOnThisMachine(addressIn(args.value('--db-url --url') ?? call.env.DATABASE_URL), { ...call, place: undefined });
  const kind = { rule: 'guard/database', may: 'wipe a database', isRoutine: !pointsAway } as const;
  return [hazardOf(call, kind, (loaded) => measure(loaded, read))];
};
