import { medians, nodeStartUp, peakMegabytes, readback, repository, run, shop, shopSource, write } from './support.mjs';

export default function measure() {
  const small = repository('small', shop);
  const filler = Array.from({ length: 50_000 }, (_, n) => [`lib/${n % 500}/${n}.js`, `export const n = ${n};\n`]);
  const large = repository('large', { ...shop, ...Object.fromEntries(filler) });
  const verifyEdit = (root) => (round) => {
    write(root, shopSource(round));
    run(root, readback('verify'));
  };
  const time = medians({
    node: nodeStartUp,
    bare: () => run(small, ['npm', 'test']),
    honest: verifyEdit(small),
    repeat: () => run(small, readback('verify')),
    large: verifyEdit(large),
  });
  return [
    ['source-only change, beyond 1.2 × the bare tests', (time.honest - 1.2 * time.bare) / time.node, 6, 'start-ups'],
    ['repeat on the same tree', time.repeat / time.node, 5, 'start-ups'],
    ['added by 50,000 files, once warm', (time.large - time.honest) / 1000, 2, 's'],
    ['memory with 50,000 files', peakMegabytes(large, readback('verify', '--no-cache')), 200, 'MB'],
  ];
}
