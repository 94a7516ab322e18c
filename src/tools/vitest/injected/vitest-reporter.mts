import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeError, type Recorder, startRecording, type TestRecord } from '../../results/injected/shared/record.ts';
import { type Configured, leaveOutFiles, recordReach } from './shared/selection.ts';

const hooks: string = dirname(fileURLToPath(import.meta.url));

/** The part of Vitest's task tree that versions 1 to 4 share. */
interface Task {
  name: string;
  mode: string;
  fails?: boolean;
  tasks?: Task[];
  location?: { line: number };
  result?: { state: string; errors?: unknown[] };
}

interface FileTask extends Task {
  filepath: string;
  projectName?: string;
}

interface Vitest extends Configured {
  state: { getFiles(): FileTask[]; getUnhandledErrors(): unknown[] };
}

function statusOf({ result, fails }: Task): TestRecord['status'] {
  if (result?.state === 'fail') return 'failed';
  return result?.state === 'pass' && !fails ? 'passed' : 'skipped';
}

function isUnfinished({ mode, result, tasks }: Task): boolean {
  // What a failing hook kept from running is accounted for by that failure.
  if (result?.state === 'fail' || result?.state === 'skip' || mode === 'skip' || mode === 'todo') return false;
  return result?.state !== 'pass' || (tasks ?? []).some(isUnfinished);
}

export default class VitestReporter {
  private readonly recorder: Recorder = startRecording(hooks, 'vitest');
  private vitest: Vitest | undefined;
  private endReach: (() => void) | undefined;

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    leaveOutFiles(hooks, vitest);
    this.endReach = recordReach(hooks, vitest);
  }

  /** Vitest 3 and later. */
  onTestRunEnd(): void {
    this.onFinished();
  }

  /** Vitest 3 and earlier. */
  onFinished(): void {
    const state = this.vitest?.state;
    if (!state) return;
    this.vitest = undefined;
    this.endReach?.();
    const files = state
      .getFiles()
      .sort((left, right) => (left.projectName ?? '').localeCompare(right.projectName ?? '', 'en'));
    const runs = new Map<string, number>();
    for (const { filepath } of files) runs.set(filepath, (runs.get(filepath) ?? 0) + 1);
    for (const file of files) {
      const project = file.projectName && runs.get(file.filepath) !== 1 ? [file.projectName] : [];
      this.recordErrors(file.filepath, file, []);
      for (const task of file.tasks ?? []) this.record(file.filepath, task, project);
    }
    for (const error of state.getUnhandledErrors()) {
      const file = (Object(error) as { VITEST_TEST_PATH?: string }).VITEST_TEST_PATH;
      this.recorder.test({ file, folder: process.cwd(), title: [], status: 'failed', message: describeError(error) });
    }
    if (!files.some(isUnfinished)) this.recorder.end();
  }

  private record(file: string, task: Task, parents: string[]): void {
    const title = [...parents, task.name];
    if (task.tasks) {
      this.recordErrors(file, task, title);
      for (const child of task.tasks) this.record(file, child, title);
      return;
    }
    const message = task.result?.errors?.map(describeError).join('\n');
    this.recorder.test({ file, title, status: statusOf(task), line: task.location?.line, message });
  }

  /** A file or suite has errors of its own when it fails to load or a hook fails. */
  private recordErrors(file: string, { result }: Task, title: string[]): void {
    if (result?.state !== 'fail' || !result.errors?.length) return;
    this.recorder.test({ file, title, status: 'failed', message: result.errors.map(describeError).join('\n') });
  }
}
