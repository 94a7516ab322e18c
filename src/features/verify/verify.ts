import { resolve } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import type { Report } from '../../core/verdict.ts';
import { judgeChange } from '../../engine/judge.ts';
import { type OpenChange, withOpenChange } from '../../engine/open-change.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { withProject } from '../../services/project.ts';
import type { Settings } from '../../services/settings/settings.ts';
import { flagsOf } from './flags.ts';
import { heldBase, trackBlocks } from './open-blocks.ts';

/** A change never replaces a seat that judges it, so only one that the settings in force lack stops the command. */
async function requireJudgesInForce(opened: OpenChange, { seats = [], witness, review }: VerifyOptions): Promise<void> {
  const inForce = opened.settings.seats;
  const isLacking = (name: string | undefined): boolean =>
    name === undefined ? Object.keys(inForce).length === 0 : !Object.hasOwn(inForce, name);
  const ofRoles = ({ roles }: Settings): (string | undefined)[] => [
    ...(witness ? [roles.witness] : []),
    ...(review ? [roles.reviewers[0], ...roles.reviewers.slice(1)] : []),
  ];
  const namedBy = (settings: Settings): (string | undefined)[] => (seats.length > 0 ? seats : ofRoles(settings));
  if (!namedBy(opened.rules.proposed ?? opened.settings).some(isLacking)) return;
  await (await import('../../engine/seat-settings.ts')).requireSeatsInForce(opened, namedBy);
}

/** Judges a change and records the verdict in the journal. Throws a `ReadbackError` for bad input. */
export function verify(options: VerifyOptions = {}): Promise<Report> {
  return withProject(options, async (project) => {
    const { repository } = project;
    if (options.static && options.fresh)
      throw new ReadbackError('--fresh installs dependencies, and --static runs nothing. Drop one of them.');
    if (options.tests !== undefined && options.tests.trim() === '')
      throw new ReadbackError('--tests needs a command, such as --tests "make check".');
    if (options.static && options.tests !== undefined)
      throw new ReadbackError('--tests names a command to run, and --static runs nothing. Drop one of them.');
    if (options.static && options.affected)
      throw new ReadbackError('--affected runs some of the tests, and --static runs nothing. Drop one of them.');
    if (options.static && options.probe)
      throw new ReadbackError('--probe runs the tests on broken code, and --static runs nothing. Drop one of them.');
    if ((options.ask?.length || options.seats?.length) && !options.witness && !options.review)
      throw new ReadbackError(
        `Only a model reads ${options.ask?.length ? '--ask' : '--seat'}. Add --witness or --review.`,
      );
    if (!repository.hasWorkingTree && options.head === undefined)
      throw new ReadbackError('There is no working tree here. Name the commit to judge with --head REF.');
    const { cwd = '.', description, ask, affected, probe } = options;
    const transcript = options.transcript === undefined ? undefined : resolve(cwd, options.transcript);
    const judging = {
      ...options,
      evidence: { transcript, description, ask, affected, probe },
      mayRun: options.static ? [] : undefined,
      flags: flagsOf(options),
    };
    const isOwnWork = options.head === undefined;
    const judge = async (opened: OpenChange): Promise<Report> => {
      if (options.witness || options.review) await requireJudgesInForce(opened, options);
      const { report } = await judgeChange(opened, judging);
      if (isOwnWork && opened.taken.followsHead) trackBlocks(project, opened.taken, report);
      return report;
    };
    return withOpenChange(project, judge, {
      ...options,
      heldBase: isOwnWork ? (objects, usual) => heldBase(project, objects, usual) : undefined,
    });
  });
}
