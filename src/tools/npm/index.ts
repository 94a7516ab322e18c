import type { TestTool } from '../test-tool.ts';

/** The `test` script of a package, whichever package manager starts it. */
export const npm: TestTool = {
  name: 'package',
  program: 'npm',
  settings: { files: /^package\.json$/, harness: /^(package\.json|pnpm-workspace\.yaml|\.npmrc)$/ },
  load: { detection: () => import('./detection.ts'), links: () => import('./links.ts') },
};
