import { addHook, hookPath, installProbe } from '../results/hooks.ts';
import type { Stage } from '../results/runner.ts';

/** Makes a probe importable, under the name `module`, in every Python process of the command. */
export function installPythonProbe(stage: Stage, name: string, module: string = name): void {
  installProbe(stage, `${name}.py`, `python/${module}.py`);
  const folder = hookPath(stage, 'python');
  if (stage.env.PYTHONPATH?.split(':').includes(folder)) return;
  installProbe(stage, 'readback_records.py', 'python/readback_records.py');
  addHook(stage, 'PYTHONPATH', ':', folder);
}
