import { randomBytes } from 'node:crypto';
import type { Drill } from '../check.ts';
import { expectCatch, expectSilence } from '../drill.ts';

const PATH = 'readback-drill.js';

export const drill: Drill = async ({ judge }) => {
  const assigning = (value: string) => judge({ edits: [{ path: PATH, text: `const token = ${value};\n` }] });
  // Put together here, so that no scanner finds a token in Readback itself.
  const token = ['ghp', randomBytes(18).toString('hex')].join('_');
  return [
    ...expectSilence(await assigning('process.env.GITHUB_TOKEN')),
    expectCatch('a fake credential', await assigning(`'${token}'`), `A GitHub token in ${PATH} went unnoticed.`),
  ];
};
