// Top to bottom: a layer imports only itself and the layers below it.
const layers = [
  '(cli/|hook/|mcp/|web/|index\\.ts)',
  ...'features presentation engine checks services agents tools languages platform core'
    .split(' ')
    .map((name) => `${name}/`),
];

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...layers
      .slice(1)
      .map((layer, index) =>
        forbid(
          `${layer.slice(0, -1)}-imports-downward`,
          { path: `^src/${layer}` },
          { path: `^src/(${layers.slice(0, index + 1).join('|')})` },
        ),
      ),
    forbid(
      'feature-is-private',
      // Through a feature's index, the library's types would need packages that users do not get.
      { path: '^src/', pathNot: '^src/(features/|index\\.ts)' },
      { path: '^src/features/[^/]+/(?!index\\.ts)' },
    ),
    forbid(
      'feature-is-private-to-other-features',
      { path: '^src/features/([^/]+)/' },
      { path: '^src/features/[^/]+/(?!index\\.ts)', pathNot: '^src/features/$1/' },
    ),
    forbid(
      'core-has-no-io',
      { path: '^src/core/' },
      { dependencyTypes: ['core'], pathNot: '^(node:)?(crypto|path|util)$' },
    ),
    forbid('no-cycles', { path: '^src/' }, { circular: true }),
    {
      name: 'core-is-shared',
      severity: 'error',
      from: { path: '^src/' },
      module: { path: '^src/core/', numberOfDependentsLessThan: 3 },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
