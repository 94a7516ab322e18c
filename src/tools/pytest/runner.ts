import { installPythonProbe } from '../python/hooks.ts';
import { addHook, hookPath, removeHook } from '../results/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

const PLUGIN = 'readback_pytest';

export const runner: Runner = {
  prepare(stage) {
    for (const name of [PLUGIN, 'readback_reach', 'readback_tracing']) installPythonProbe(stage, name);
    addHook(stage, 'PYTEST_PLUGINS', ',', PLUGIN);
    delete stage.env.PYTEST_XDIST_WORKER;
  },

  read: (stage, finished) => readRecords(stage, finished, 'pytest'),

  /** A command such as `PYTHONPATH=src pytest` hides the plugin. pytest's own JUnit report needs no import. */
  fix(stage, outputTail) {
    if (!outputTail.includes(`No module named '${PLUGIN}'`) || !removeHook(stage, 'PYTEST_PLUGINS', ',', PLUGIN))
      return false;
    const report = hookPath(stage, 'results', 'pytest.xml').replace(/["\\]/g, '\\$&');
    addHook(
      stage,
      'PYTEST_ADDOPTS',
      ' ',
      `--continue-on-collection-errors -o junit_family=xunit1 "--junitxml=${report}"`,
    );
    return true;
  },
};
