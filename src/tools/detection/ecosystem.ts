import type { Suite } from '../results/test-run.ts';
import type { ProjectFiles } from './project-files.ts';

/** How one kind of project is recognised, tested and installed. */
export interface Ecosystem {
  /** Files in its own languages, and its own manifests and lock files. */
  owns: RegExp;
  /** The suite that covers a folder, looking there and above. */
  suiteFor(projectFiles: ProjectFiles, folder: string): Promise<Suite | undefined>;
  /** What installs the dependencies of the project in this very folder, if there is one. */
  install(projectFiles: ProjectFiles, folder: string): Promise<string | undefined>;
}
