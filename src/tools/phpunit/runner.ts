import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addHook, hookPath, installProbe, recordFiles } from '../results/hooks.ts';
import type { Dialect } from '../results/junit.ts';
import { readJunitFile } from '../results/junit-files.ts';
import { readEach } from '../results/merge.ts';
import { lineInStack } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

/** PHPUnit 9 reports a risky test as an error, and does not fail for it. */
const RISKY = /\\(RiskyTestError|OutputError|UnintentionallyCoveredCodeError|CoveredCodeNotExecuted|MissingCovers)/;

const dialect: Dialect = (test, { type = '' }) => {
  // Pest puts the test's name after the file's.
  const file = test.file?.replace(/::.*/s, '');
  const message = test.message?.trim().replace(/^\S+::.*\n/, '');
  return [
    {
      ...test,
      group: file ?? test.group,
      title: file ? [test.group.replace(/.*[.\\]/, ''), ...test.title] : test.title,
      status: RISKY.test(type) ? 'passed' : test.status,
      file,
      line: lineInStack({ file, message }) ?? test.line,
      message,
    },
  ];
};

export const runner: Runner = {
  prepare(stage) {
    const folder = hookPath(stage, 'php');
    const probe = installProbe(stage, 'phpunit-prepend.php').replace(/["\\$]/g, '\\$&');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'readback.ini'), `auto_prepend_file="${probe}"\n`);
    // Readback has a time limit of its own.
    stage.env.COMPOSER_PROCESS_TIMEOUT ??= '0';
    // An empty entry stands for PHP's own folder, whose files load the extensions.
    addHook(stage, 'PHP_INI_SCAN_DIR', ':', stage.env.PHP_INI_SCAN_DIR === undefined ? `${folder}:` : folder);
  },

  async read(stage) {
    const results = await readEach(recordFiles(stage, 'phpunit'), (path) => readJunitFile(stage, path, true, dialect));
    const endedEarly = results?.endedEarly && 'PHPUnit stopped before it had run all of its tests.';
    return results && { ...results, runners: ['phpunit'], endedEarly };
  },
};
