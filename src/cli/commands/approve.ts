import type { Command } from 'commander';
import { ReadbackError } from '../../core/errors.ts';
import { approvedAt, findRequest, recordApproval, waitingFindings } from '../../flows/approvals.ts';
import { type Project, withProject } from '../../flows/project.ts';
import { formatJson } from '../../report/json.ts';
import { placeOf } from '../../report/outline.ts';
import { paintFor, plain } from '../../report/terminal.ts';
import { findingLines } from '../../report/text.ts';
import { confirm } from '../confirm.ts';
import { folderOf, formatOption, print } from '../options.ts';

function listWaiting({ journal, repository }: Project, asJson: boolean): void {
  const waiting = waitingFindings(journal(), repository.root).map(({ approval, ...finding }) => ({
    code: approval?.code,
    finding,
  }));
  if (asJson) print(formatJson({ version: 1, waiting }));
  else if (waiting.length === 0) print('Nothing waits for approval.\n');
  else {
    for (const { code, finding } of waiting)
      print(
        `${plain([code, finding.severity.padEnd(5), placeOf(finding), finding.message].filter(Boolean).join('  '))}\n`,
      );
    print('\n`readback approve CODE` shows one in full and asks.\n');
  }
}

async function approveOne({ journal }: Project, code: string, asJson: boolean): Promise<void> {
  const request = findRequest(journal(), code);
  let approved = approvedAt(journal(), request.fingerprint) !== undefined;
  if (!approved) {
    if (!process.stdin.isTTY)
      throw new ReadbackError(
        `Approval needs a person at a terminal. Ask them to run \`readback approve ${request.code}\` in this repository.`,
      );
    const effect = request.finding.rule.startsWith('settings/')
      ? 'puts exactly this version of the file into force'
      : 'waives this one finding, until what it is about changes';
    process.stderr.write(
      `${findingLines({ ...request.finding, next: undefined }, paintFor(process.stderr)).join('\n')}\n\nApproving ${effect}.\n`,
    );
    approved = await confirm('Approve?');
    if (approved) recordApproval(journal(), request);
  }
  process.exitCode = approved ? 0 : 1;
  print(
    asJson
      ? formatJson({ version: 1, code: request.code, approved })
      : `${approved ? `${request.code} is approved.` : 'Not approved.'}\n`,
  );
}

export function addApprove(program: Command): void {
  program
    .command('approve')
    .summary('list what waits for a person, or approve one item')
    .description('Without a code, list what waits. With one, show the item and ask for your yes at the terminal.')
    .argument('[code]', 'the short code that a finding names')
    .addOption(formatOption())
    .action((code: string | undefined, { format }: { format: string }, command: Command) =>
      withProject({ cwd: folderOf(command) }, (project) =>
        code === undefined ? listWaiting(project, format === 'json') : approveOne(project, code, format === 'json'),
      ),
    );
}
