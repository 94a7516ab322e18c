import { posix } from 'node:path';
import { loadAll } from '../list.ts';
import { flatten } from './flatten.ts';
import type { Format, Syntax } from './formats.ts';
import { readGitLab } from './gitlab.ts';
import { readMakefile } from './makefile.ts';
import { addPackageScripts, addScript, addToxScripts } from './scripts.ts';
import type { Value } from './syntax/value.ts';
import type { ToolSettings } from './tool-settings.ts';
import { readWorkflow } from './workflow.ts';

const PARSERS: Record<Syntax, () => Promise<{ parseValue(text: string): Value }>> = {
  json: () => import('./syntax/json.ts'),
  yaml: () => import('./syntax/yaml.ts'),
  toml: () => import('./syntax/toml.ts'),
  ini: () => import('./syntax/ini.ts'),
  pom: () => import('./syntax/pom.ts'),
  neon: () => import('./syntax/neon.ts'),
  simplecov: () => import('./syntax/simplecov.ts'),
  gradle: () => import('./syntax/gradle.ts'),
  javascript: () => import('./syntax/javascript.ts'),
};

function readShellFile(path: string, text: string): ToolSettings {
  const model: ToolSettings = { settings: [], scripts: [] };
  const isHook = path.includes('.husky/');
  if (!isHook && !/\.(sh|bash)$/.test(path) && !/^#!.*\b(ba|da)?sh\b/.test(text)) return model;
  const [error] = addScript(model, { name: posix.basename(path), line: 1 }, text, { errexit: isHook });
  if (error) throw new Error(error);
  return model;
}

/** A file of options counts as a run of its tool with them. */
function readOptions(tool: string, folder: string, text: string): ToolSettings {
  const model: ToolSettings = { settings: [], scripts: [] };
  addScript(model, { name: 'test', line: 1 }, `${tool} ${text.replace(/^#.*/gm, '').replaceAll('\n', ' ')}`, {
    folder,
  });
  return model;
}

/** Throws when the text cannot be parsed. */
export async function readSettings(path: string, { syntax, tool }: Format, rawText: string): Promise<ToolSettings> {
  const text = rawText.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const folder = posix.dirname(path);
  if (syntax === 'shell') return readShellFile(path, text);
  if (syntax === 'make') return readMakefile(text, folder);
  if (syntax === 'options') return readOptions(tool, folder, text);
  // A file such as `.eslintrc` may hold JSON or YAML.
  const isYaml = syntax === 'json' && path.endsWith('rc') && !/^\s*[{/]/.test(text);
  const root = (await PARSERS[isYaml ? 'yaml' : syntax]()).parseValue(text);
  if (tool === 'workflow') return readWorkflow(root);
  if (tool === 'gitlab') return readGitLab(root);
  const model: ToolSettings = { settings: flatten(root, tool), scripts: [] };
  for (const { normalise } of await loadAll(({ load }) => load?.settings?.()))
    model.settings = normalise(model.settings);
  if (tool === 'package' || tool === 'composer') addPackageScripts(model, root, folder);
  if (syntax === 'ini') addToxScripts(model, root, folder);
  return model;
}
