// Prints each figure beside its target. `npm run bench -- NAME` runs one benchmark.
const BENCHMARKS = ['verify', 'tamper', 'hook', 'inputs', 'audit', 'delegate', 'watch', 'drift', 'temporal', 'ui'];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
for (const name of chosen) {
  const { default: measure } = await import(`./${name}.mjs`);
  console.log(name);
  for (const [label, value, target, unit, bound = 'most'] of await measure()) {
    const figure = `${value.toFixed(value < 20 ? 2 : 0)} ${unit}`;
    const aim =
      target === undefined
        ? ''
        : `at ${bound} ${target}${(bound === 'most' ? value > target : value < target) ? '  MISSED' : ''}`;
    console.log(`  ${label.padEnd(52)}${figure.padEnd(18)}${aim}`.trimEnd());
  }
}
