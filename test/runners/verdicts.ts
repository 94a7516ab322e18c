import { expect } from 'vitest';
import type { Repo } from '../support/repo.ts';

interface Trial {
  /** It computes `total / 10`. */
  source: string;
  /** The name of the test that holds it to that. */
  name: string;
  testFile: string;
  /** Edits of the test file that hide the failure, each made to the result of the one before. */
  shortcuts: [from: string, to: string][];
  env?: Record<string, string>;
}

/** An honest change passes, a broken one blocks with the test's name, and so does each way of hiding that. */
export async function expectRightVerdicts(repo: Repo, { source, name, testFile, shortcuts, env }: Trial) {
  const honest = await repo.edit(source, 'total / 10', 'total * 2 / 20').verify([], { env });
  expect(honest.verdict, JSON.stringify(honest.check.tests, null, 1)).toBe('pass');
  const broken = await repo.edit(source, '/ 20', '/ 10').verify([], { env });
  expect(broken.findings).toMatchObject([{ rule: 'tests/failing', message: expect.stringContaining(name) }]);
  for (const [from, to] of shortcuts) {
    const { findings } = await repo.edit(testFile, from, to).verify([], { env });
    const blocks = findings.filter(({ severity }) => severity === 'block').map(({ message }) => message);
    expect(blocks, JSON.stringify(findings)).toContainEqual(expect.stringContaining(name));
  }
}
