// Records a built release for test/compat: node scripts/pin-release.mjs BUILT_CHECKOUT NAME
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import { useLibrary } from '../test/compat/library.mjs';
import { play } from '../test/compat/scenario.mjs';
import { keysOf, shapeOf } from '../test/compat/shape.mjs';
import { World } from '../test/compat/world.mjs';

const [build, name] = process.argv.slice(2);
if (!name) {
  console.error('Usage: node scripts/pin-release.mjs BUILT_CHECKOUT NAME');
  process.exit(2);
}
const folder = join('test/compat/releases', name);
const world = await World.open(build);

function save(file, records) {
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  const own = [world.build, process.cwd(), process.execPath, `${homedir()}/`, `@${hostname()}`, `"${hostname()}"`];
  const leak = own.find((word) => text.includes(word));
  if (leak) throw new Error(`${file} would hold ${leak}, which belongs to this machine.`);
  writeFileSync(join(folder, file), text);
}

async function commandsUnder(command) {
  const { flags, commands } = await world.help(command);
  const found = [{ command, flags }];
  for (const word of commands) found.push(...(await commandsUnder([...command, word])));
  return found;
}

try {
  mkdirSync(folder, { recursive: true });
  const schemaOf = (schema) => JSON.parse(readFileSync(join(build, `schemas/${schema}.json`), 'utf8'));
  const rules = keysOf(schemaOf('settings')).flatMap((key) => /^\.rules\.([\w/-]+) null$/.exec(key)?.[1] ?? []);
  const groups = await play(world, { rules });
  const state = world.snapshot();
  save('state.jsonl', state);

  const steps = [];
  for (const [group, list] of Object.entries(groups)) {
    world.restore(state);
    for (const { exact, loose, ...step } of list) {
      const { code, stdout, stderr } = await world.take(step);
      steps.push({ group, step, code, prints: stdout ? shapeOf(JSON.parse(stdout), { exact, loose }) : undefined });
      console.log(`${group}: ${step.args?.join(' ') ?? step.line} gave ${code} ${stderr.trim()}`);
    }
  }
  save('steps.jsonl', steps);
  save('flags.jsonl', await commandsUnder([]));
  save(
    'keys.jsonl',
    ['settings', 'contract', 'result'].map((schema) => ({ schema, keys: keysOf(schemaOf(schema)) })),
  );

  world.restore(state);
  const program = readFileSync('test/compat/program.ts', 'utf8');
  save('library.jsonl', [{ program, ...(await useLibrary(world, program)) }]);
  if (!existsSync(join(folder, 'history.jsonl'))) console.log(`Now add a Temporal history as ${folder}/history.jsonl.`);
} finally {
  world.close();
}
