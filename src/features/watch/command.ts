import { type Command, InvalidArgumentError, Option } from 'commander';
import { ReadbackError } from '../../core/errors.ts';
import { exitCodeOf } from '../../core/verdict.ts';
import {
  durationOption,
  folderOf,
  formatOption,
  positiveInteger,
  print,
  repeated,
} from '../../presentation/command-line/options.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import { formatJson } from '../../presentation/json.ts';
import { paintFor, plain } from '../../presentation/text/terminal.ts';
import { OUTPUT_FORMATS, type OutputFormat } from '../../services/settings/job.ts';
import type { JobFlags } from './definition.ts';

interface Flags {
  output?: string[];
  as?: OutputFormat;
  fields?: string[];
  headings?: string[];
  rowsAt?: string;
  minRows?: number;
  schema?: string;
  differs?: boolean;
  check?: string;
  probe?: string;
  mayBeSilent?: boolean;
  timeout?: number;
  maxAge?: number;
  retries?: number;
  run: boolean;
  due?: boolean;
  dismiss?: boolean;
  strict?: boolean;
  format: 'text' | 'json';
}

/** An unset variable in a crontab gives an empty word, which must not switch a check off. */
function filled(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return value;
}

const list = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').map((name) => filled(name).trim()),
];

function jobFlagsOf(flags: Flags): JobFlags {
  const { fields, headings, rowsAt, minRows, schema, differs, check, probe, mayBeSilent, retries } = flags;
  return {
    job: { probe, mayBeSilent, retries, timeoutSeconds: flags.timeout, maxAgeSeconds: flags.maxAge },
    paths: flags.output ?? [],
    demands: { format: flags.as, fields, headings, rowsAt, minRows, schema, differs, check },
  };
}

async function act(name: string | undefined, command: string[], flags: Flags, self: Command): Promise<void> {
  const { stdout, stderr } = process;
  const [cwd, jobFlags, isJson] = [folderOf(self), jobFlagsOf(flags), flags.format === 'json'];
  const isDescribed = Object.values({ ...jobFlags.job, ...jobFlags.demands, ...jobFlags.paths }).some(
    (value) => value !== undefined,
  );
  if (flags.due && (command.length > 0 || isDescribed))
    throw new ReadbackError('--due runs nothing and goes by the settings alone. Give it no command and no checks.');
  if (!flags.run && command.length > 0) throw new ReadbackError('--no-run runs nothing. Give it no command.');
  if (command[0] === '') throw new ReadbackError('The command after -- is empty. Is a variable unset?');
  stderr.on('error', () => {});
  const { formatDue, formatWatch } = await import('./text.ts');
  const style = { paint: paintFor(stderr), isTerminal: Boolean(stderr.isTTY) };
  await inSession(async ({ signal }) => {
    if (flags.due) {
      const due = await (await import('./due.ts')).watchDue({ cwd, name, signal });
      if (isJson) print(formatJson(due));
      else stderr.write(formatDue(due, style));
      process.exitCode = exitCodeOf(due.verdict);
      return;
    }
    if (name === undefined) throw new ReadbackError('Name the job: `readback watch NAME --output PATH -- COMMAND`.');
    if (flags.dismiss) {
      if (command.length > 0 || isDescribed)
        throw new ReadbackError('--dismiss runs nothing. Give it no command and no checks.');
      await (await import('./standing.ts')).dismissJob(name, { cwd });
      const said = `The job "${plain(name)}" is dismissed, until it runs again. The journal keeps its runs.\n`;
      return print(isJson ? formatJson({ version: 1, name, dismissed: true }) : said);
    }
    const { watch } = await import('./watch.ts');
    // With JSON on stdout, what the job prints has to make way.
    const streams = { stdout: isJson ? stderr : stdout, stderr };
    const watched = await watch({
      cwd,
      name,
      command,
      flags: jobFlags,
      isAfterTheFact: !flags.run,
      signal,
      ...streams,
    });
    if (isJson) print(formatJson(watched));
    else stderr.write(formatWatch(watched, style));
    signal.throwIfAborted();
    process.exitCode = exitCodeOf(watched.verdict, flags.strict);
  });
}

export function addWatch(program: Command): void {
  program
    .command('watch')
    .description('run an unattended job and check what it produced')
    .usage('[options] NAME [-- COMMAND...]')
    .argument('[name]', 'the job, which may be described under `jobs` in the settings')
    .argument('[command...]', 'what to run; with none here or in the settings, check after the fact')
    .option(
      '--output <path>',
      'a file that it must write; * matches any name, and - is what it prints (repeatable)',
      (value, earlier?: string[]) => repeated(filled(value), earlier),
    )
    .addOption(new Option('--as <format>', "the output's format, where its name does not tell").choices(OUTPUT_FORMATS))
    .option('--fields <a,b>', 'fields that every row must have, with a value', list)
    .option('--headings <a,b>', 'Markdown headings that must have text under them', list)
    .option('--rows-at <field>', 'the field of a JSON or YAML document that holds the rows', filled)
    .option('--min-rows <number>', 'the least number of rows', positiveInteger)
    .option('--schema <file>', 'a JSON Schema that the output must fit', filled)
    .option('--differs', 'the output must differ from last time')
    .option('--check <command>', 'your own check of the output, whose path is in $READBACK_OUTPUT', filled)
    .option('--probe <command>', 'your own check of what the job acts on', filled)
    .option('--may-be-silent', 'producing nothing is a valid result')
    .option('--timeout <time>', 'stop the command after this long (default: 1h)', durationOption)
    .option('--max-age <time>', 'after the fact, how old an output may be (default: 30m)', durationOption)
    .option('--retries <number>', 'fail on more retries than this (default: any retry warns)', (value) =>
      value === '0' ? 0 : positiveInteger(value),
    )
    .option('--no-run', 'check after the fact, even if the settings give a command')
    .option('--due', 'report scheduled runs that never started')
    .addOption(new Option('--dismiss', 'stop showing a job that is retired or was mistyped').conflicts('due'))
    .option('--strict', 'exit with 1 on a warning too')
    .addOption(formatOption())
    .addHelpText(
      'after',
      '\nExit codes: 0 pass or warn, 1 the job broke, 2 wrong usage or settings, 3 unknown.\n\nExample:\n  readback watch digest --output out/digest.json --fields id,title -- ./digest.sh',
    )
    .action(act);
}
