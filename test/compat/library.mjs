import { mkdirSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { WORLD } from './world.mjs';

/** Compiles a user's program against the build's types, and runs it on the recorded shop. */
export async function useLibrary(world, program) {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipLibCheck: true };
  world.write('user', {
    'package.json': { type: 'module' },
    'tsconfig.json': { compilerOptions },
    'program.ts': program,
  });
  const installed = `${WORLD}/user/node_modules/readback`;
  mkdirSync(`${installed}/dist`, { recursive: true });
  for (const name of ['package.json', 'dist/index.js']) symlinkSync(`${world.build}/${name}`, `${installed}/${name}`);
  const node = async (args, cwd) => {
    const { code, stdout, stderr } = await world.start(process.execPath, args, { cwd }).done;
    if (code !== 0) throw new Error(stdout + stderr);
    return stdout;
  };
  const tsc = resolve('node_modules/typescript/bin/tsc');
  // The build that the tests start with leaves the types out. The lint checks them, so they are only written here.
  await node([tsc, '-p', `${world.build}/tsconfig.build.json`, '--noCheck', '--outDir', `${installed}/dist/types`]);
  await node([tsc], 'user');
  const names = "import('readback').then((all) => console.log(JSON.stringify(Object.keys(all))))";
  return {
    exports: JSON.parse(await node(['-e', names], 'user')),
    printed: JSON.parse(await node([`${WORLD}/user/program.js`], 'shop')),
  };
}
