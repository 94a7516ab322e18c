import { appendFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../../core/errors.ts';
import { exitCodeOf } from '../../core/verdict.ts';
import { folderOf, print } from '../../presentation/command-line/options.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import { formatSarif } from '../../presentation/sarif.ts';
import { paintFor } from '../../presentation/text/terminal.ts';
import { formatText } from '../../presentation/text/verdict.ts';
import { loadJob } from './job.ts';
import * as log from './log.ts';
import { formatPage, ROOM, withoutCodes } from './page.ts';

const NO_VERDICT = 2;
const flow = () => import('./pull-request.ts');

/** An Action's inputs are all text. */
function trueOrFalse(value: string): boolean {
  if (!/^(true|false)$/i.test(value)) throw new InvalidArgumentError('It must be true or false.');
  return value.toLowerCase() === 'true';
}

/** The usual way to print an error would let the runner read commands in it. */
function fail(error: unknown): void {
  print(log.workflowCommand('error', messageOf(error)));
  process.exitCode = NO_VERDICT;
}

function appendTo(variable: string, text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

async function publish(state: string, { strict, comment }: { strict?: boolean; comment?: boolean }): Promise<void> {
  const { onHead, postComment, runAddress } = await flow();
  const job = loadJob(state);
  const { report, pullRequest } = job;
  if (report) {
    process.exitCode = exitCodeOf(report.verdict, strict);
    print(log.inert(formatText(withoutCodes(report), paintFor(process.stdout))));
    print(log.unknownAnnotations(report).join(''));
    for (const finding of log.findingsToAnnotate(report)) print(log.annotation(await onHead(job, finding)));
    const sarif = resolve(state, 'readback.sarif');
    writeFileSync(sarif, await formatSarif(report, job.folder));
    appendTo('GITHUB_OUTPUT', `verdict=${report.verdict}\nsarif=${sarif}\n`);
  } else fail(job.fault ?? 'Nothing was judged. Run `readback github verify` first.');
  appendTo('GITHUB_STEP_SUMMARY', formatPage(job, runAddress(), ROOM.summary));
  if (comment && pullRequest)
    print(log.postingNote(await postComment(pullRequest, formatPage(job, runAddress(), ROOM.comment))));
}

export function addGithub(program: Command): void {
  const github = program
    .command('github')
    .summary('the steps of the GitHub Action')
    .description('The steps that action.yml runs, in order. They share the folder STATE.')
    .addHelpText('after', '\nExample:\n  readback github fetch "$RUNNER_TEMP/readback"');
  github
    .command('fetch <state>')
    .description('fetch the pull request and its base, with GITHUB_TOKEN')
    .action(async (state: string, _: object, command: Command) =>
      (await flow()).fetchJob(state, folderOf(command) ?? '.').catch(fail),
    );
  github
    .command('verify <state>')
    .description('judge it, with no token')
    .option('--fresh <boolean>', 'install dependencies in the copy', trueOrFalse)
    .option('--static <boolean>', "run none of the project's code", trueOrFalse)
    .option('--contract <file>', 'hold the change against a contract')
    .action(async (state: string, flags: { fresh?: boolean; static?: boolean; contract?: string }) => {
      const { verifyJob } = await flow();
      const options = { ...flags, contract: flags.contract || undefined };
      await inSession(({ signal }) => verifyJob(resolve(state), { ...options, signal }));
    });
  github
    .command('report <state>')
    .description('annotate, write the summary, comment with GITHUB_TOKEN, and exit as verify does')
    .option('--strict <boolean>', 'exit with 1 on a warning too', trueOrFalse)
    .option('--comment <boolean>', 'keep a comment on the pull request', trueOrFalse)
    .action((state: string, flags: object) => publish(state, flags).catch(fail));
}
