import {
  entriesIn,
  folderOf,
  type Links,
  type ProjectFiles,
  pathBetween,
  valueAt,
} from '../detection/project-files.ts';

/** A `path` of uv, Poetry or Pipenv; a URL of PDM or Hatch; a requirement that is a folder. */
const LOCAL_PACKAGE =
  /\bpath\s*=\s*["']([^"']+)|(?:\$\{PROJECT_ROOT\}|\{root:uri\})\/([^\s"'#[;]+)|(?:^\s*(?:-e\s*|--editable[\s=]+)?|\bfile:)(\.\.?(?:\/[^\s"'#[;]*)?)(?![^\s"'#[;])/gm;

const plainName = (name: unknown): string =>
  String(name)
    .toLowerCase()
    .replace(/[-_.]+/g, '-');

/** uv names the members of a workspace without their folders. */
async function workspaceSources(projectFiles: ProjectFiles, folder: string): Promise<string[]> {
  const sources = entriesIn(valueAt(await projectFiles.data(folder, 'pyproject.toml'), 'tool', 'uv', 'sources'));
  const names = sources.filter(([, source]) => valueAt(source, 'workspace')).map(([name]) => plainName(name));
  if (names.length === 0) return [];
  const paths: string[] = [];
  for (const other of (await projectFiles.manifests(/^pyproject\.toml$/)).map(folderOf)) {
    const name = valueAt(await projectFiles.data(other, 'pyproject.toml'), 'project', 'name');
    if (names.includes(plainName(name))) paths.push(pathBetween(folder, other));
  }
  return paths;
}

export const links: Links = {
  manifests: /^(pyproject\.toml|setup\.py|Pipfile|([\w-]+[-_])?requirements[\w.-]*\.txt)$/,
  async usedBy(projectFiles, folder, name) {
    const text = (await projectFiles.text(folder, name)).replace(/^\s*#.*/gm, '');
    const paths = [...text.matchAll(LOCAL_PACKAGE)].flatMap((match) => match.slice(1).find(Boolean) ?? []);
    return name === 'pyproject.toml' ? [...paths, ...(await workspaceSources(projectFiles, folder))] : paths;
  },
};
