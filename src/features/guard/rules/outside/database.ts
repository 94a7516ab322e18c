import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { groupBy } from '../../../../core/collections.ts';
import { listOf } from '../../../../core/words.ts';
import { stateOfPath } from '../../../../platform/disk.ts';
import { isInside } from '../../../../platform/paths.ts';
import { programOf } from '../../../../platform/shell/wrappers.ts';
import { hostedApp } from '../../measure/accounts.ts';
import { type Address, addressIn } from '../../measure/databases.ts';
import { filesMatching, findUp, readText, readVariables, sizeOf } from '../../measure/files.ts';
import type { GuardContext, Step } from '../rule.ts';
import type { ToolArguments } from './arguments.ts';
import {
  type Call,
  hazardOf,
  isLoopback,
  lookupOf,
  type OutsideRule,
  pathFrom,
  type Target,
  thirdPerson,
} from './call.ts';
import { argumentsOf, CLIENTS, type Client } from './database-clients.ts';
import { isOnThisMachine, nameOf, soundsDisposable } from './disposable.ts';
import { type Destruction, destructionsIn } from './statements.ts';

function filesOf(call: Call, client: Client, args: ToolArguments, text: string): string[] {
  const { redirections, earlier, input } = call.launcher ?? call;
  const { words = [], redirections: outputs = [] } = earlier.at(-1) ?? {};
  const isPiped = !text && input === undefined && programOf(words) === 'cat' && outputs.length === 0;
  const included = [...text.matchAll(/^(?:\\ir?|\.read|source) +['"]?([^\s;'"]+)/gm)].map(([, file = '']) => file);
  return [
    ...redirections.flatMap(({ operator, target }) => (operator === '<' ? target : [])),
    ...(isPiped ? words.slice(1) : []),
    // Inside a container or on a host, these name files that are out of sight.
    ...(call.place ? [] : [...(client.files?.(args) ?? []), ...included]),
  ].filter((file) => !/^(-|\/dev\/)/.test(file));
}

/** The file's text when the step runs: the line itself may write it first. Undefined if it is there and unreadable. */
function scriptIn(file: string, step: Step): string | undefined {
  const writer = step.earlier.findLast(({ redirections }) =>
    redirections.some(({ operator, target }) => operator === '>' && target === file),
  );
  const paths = filesMatching(pathFrom(step, file) ?? '').filter((path) => existsSync(path));
  const texts = paths.map(readText);
  if (!writer) return texts.includes(undefined) ? undefined : texts.join(';\n');
  return /^(echo|printf)$/.test(programOf(writer.words)) ? writer.words.slice(1).join(' ') : (writer.input ?? '');
}

function isScratchFile(file: string, call: Call, { root, env }: GuardContext): boolean {
  if (/^:memory:|^$/.test(file)) return true;
  const path = call.place ? file : pathFrom(call, file);
  if (!path || (root && isInside(path, root))) return false;
  return ['/tmp', '/private/tmp', '/var/folders', env.TMPDIR].some((folder) => folder && isInside(path, folder));
}

function isDisposable(address: Address, call: Call, context: GuardContext): boolean {
  const { file, database } = address;
  if (file === undefined) return soundsDisposable(database) && isOnThisMachine(address, call);
  if (database) return false;
  return isScratchFile(file, call, context) || (soundsDisposable(basename(file)) && isOnThisMachine(address, call));
}

/** A variable that the hook cannot see is most often one that the agent's shell took from `.env`. */
function withDotenv(call: Call): Call {
  const variables = readVariables(findUp(call.cwd, '.env'));
  return { ...call, words: call.words.map((word) => variables[/^\$\{?(\w+)\}?$/.exec(word)?.[1] ?? ''] ?? word) };
}

/** "drop the tables a and b and empty the table c". */
function summaryOf(deeds: string[]): string {
  const kindOf = (deed: string): string => /^\w+ the (table|column|collection|schema) /.exec(deed)?.[0] ?? deed;
  const groups = [...groupBy(deeds, kindOf)].map(([kind, alike]) =>
    alike.length > 1 ? `${kind.trimEnd()}s ${listOf(alike.map((deed) => deed.slice(kind.length)))}` : alike.join(),
  );
  return listOf(groups).replace('the table *', "the dump's tables");
}

async function measure(written: Call, client: Client, context: GuardContext): Promise<Target | undefined> {
  const call = withDotenv(written);
  const args = argumentsOf(call, client);
  const text = textOf(call, client, args);
  const scripts = filesOf(call, client, args, text).map((file) => ({
    file,
    text: scriptIn(file, call.launcher ?? call),
  }));
  const address = client.address(args, call);
  const destructions = [
    ...destructionsIn([text, ...scripts.map((script) => script.text)].join('\n;\n'), client.dialect),
    ...scripts.flatMap(({ file, text }) => (text === undefined ? { deed: `run the unreadable script ${file}` } : [])),
  ];
  const lost = lasting(destructions, address, call, context);
  const path = address.file === undefined ? undefined : pathFrom(call, address.file);
  const isEmpty = path && !lost[0]?.database && (!existsSync(path) || sizeOf(path) === 0);
  if (lost.length === 0 || isEmpty) return undefined;
  const details = [...new Set(lost.map(({ deed }) => thirdPerson(deed)))];
  const where = nameOf(
    { ...address, file: path ?? address.file, database: lost[0]?.database ?? address.database },
    call,
  );
  const isWhole = details.length === 1 && details[0]?.startsWith('drops the database ');
  return {
    says: isWhole ? `drops ${where}` : `${summaryOf(details)} in ${where}`,
    details: details.length > 3 ? details : [],
    account: args.program === 'wrangler' ? hostedApp('wrangler')(lookupOf(call, args)) : undefined,
    states: [
      JSON.stringify([lost, scripts]),
      ...scripts.map(({ file }) => String(sizeOf(pathFrom(call.launcher ?? call, file) ?? ''))),
      ...(path ? await Promise.all([path, `${path}-wal`].map(stateOfPath)) : []),
    ],
    unmeasured: path ? undefined : 'Readback does not connect to the database, so it cannot see what is in it.',
    about: path ? [{ kind: 'path', name: path }] : [],
  };
}

function textOf(call: Call, client: Client, args: ToolArguments): string {
  return [...client.statements(args), ...(call.input ? [call.input] : [])].join('\n;\n');
}

function lasting(destructions: Destruction[], address: Address, call: Call, context: GuardContext): Destruction[] {
  return destructions.filter(
    ({ database = address.database }) => !isDisposable({ ...address, database }, call, context),
  );
}

/** By its words alone. */
function looksDisposable({ words, place }: Call, args: ToolArguments): boolean {
  const name = args.value('-d --dbname -D --database') ?? args.operands[0] ?? '';
  const host = args.value('-h --host') ?? addressIn(name).host ?? 'localhost';
  if (place?.kind === 'host' || !isLoopback(host)) return false;
  return soundsDisposable(basename(name)) || (programOf(words) === 'sqlite3' && /^(:memory:|\/tmp\/|$)/.test(name));
}

/** Statements that a database's own client is given. */
export const clientRule: OutsideRule = (call, context) => {
  const client = CLIENTS.get(programOf(call.words));
  if (!client) return [];
  const args = argumentsOf(call, client);
  const text = textOf(call, client, args);
  const deeds = destructionsIn(text, client.dialect).map(({ deed }) => deed);
  if (args.isRehearsal || deeds.length + filesOf(call, client, args, text).length === 0) return [];
  const isRoutine = deeds.length === 0 || looksDisposable(call, args);
  const may = summaryOf([...new Set(deeds)]) || 'drop or empty tables';
  return [hazardOf(call, { rule: 'guard/database', may, isRoutine }, (loaded) => measure(loaded, client, context))];
};
