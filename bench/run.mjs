// Prints each figure beside its target. `npm run bench -- NAME` runs one benchmark.
const BENCHMARKS = ['verify', 'tamper', 'hook', 'audit', 'delegate', 'watch', 'drift'];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
for (const name of chosen) {
  const { default: measure } = await import(`./${name}.mjs`);
  console.log(name);
  for (const [label, value, target, unit] of measure()) {
    const figure = `${value.toFixed(value < 20 ? 2 : 0)} ${unit}`;
    const aim = target === undefined ? '' : `at most ${target}${value > target ? '  MISSED' : ''}`;
    console.log(`  ${label.padEnd(52)}${figure.padEnd(18)}${aim}`.trimEnd());
  }
}
