import { failureCounts } from '../../platform/shell/command.ts';
import { readSettings } from '../manifests/read-settings.ts';
import type { ProjectFiles, Step } from './project-files.ts';

const FOLDER = '.github/workflows';

async function stepsIn(projectFiles: ProjectFiles, name: string): Promise<Step[]> {
  const text = await projectFiles.text(FOLDER, name);
  const model = await readSettings(name, { syntax: 'yaml', tool: 'workflow' }, text).catch(() => undefined);
  if (
    !model?.settings.some(
      ({ key, value }) => key === 'workflow.on' && /^(push|pull_request|workflow_call|merge_group)/.test(value),
    )
  )
    return [];
  return model.scripts
    .filter(({ disabledAt, tolerated }) => disabledAt === undefined && !tolerated?.always)
    .flatMap(({ job, commands }) => {
      const set = model.settings.filter(({ key, scope }) => key.startsWith('variable.') && ['', job].includes(scope));
      const variables = Object.fromEntries(set.map(({ key, value }) => [key.slice('variable.'.length), value]));
      return commands
        .filter(({ fate }) => failureCounts(fate) || fate === 'piped')
        .map(({ words, folder }) => ({ words, folder: folder.replace(/^\.$|\/$/, ''), variables }));
    });
}

export async function readWorkflows(projectFiles: ProjectFiles): Promise<Step[]> {
  const names = (await projectFiles.list(FOLDER)).filter((name) => /\.ya?ml$/.test(name));
  return (await Promise.all(names.map((name) => stepsIn(projectFiles, name)))).flat();
}
