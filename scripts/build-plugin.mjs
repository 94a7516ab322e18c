// Makes plugin/, a marketplace with one Claude Code plugin that holds this build and needs no other install.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const market = process.argv[2] ?? 'plugin';
const plugin = join(market, 'readback');
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { name, version, description, license, type, exports, dependencies } = readJson('package.json');

function write(path, content, mode) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`, { mode });
}

/** The native packages, as they are installed for this machine. */
function copyPackage(wanted) {
  const [from, to] = ['node_modules', join(plugin, 'node_modules')].map((folder) => join(folder, wanted));
  if (!existsSync(from) || existsSync(to)) return;
  cpSync(from, to, { recursive: true, dereference: true, filter: (path) => !/\.[ch]$/.test(path) });
  const manifest = readJson(join(from, 'package.json'));
  for (const next of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })) copyPackage(next);
}

/** The hooks that `init` writes, so that the two never differ. */
function hooksOfInit() {
  const home = mkdtempSync(join(tmpdir(), 'readback-plugin-'));
  try {
    const args = [join(process.cwd(), 'dist/cli.cjs'), 'init', '--user', '--yes', '--agent', 'claude-code'];
    execFileSync(process.execPath, args, { cwd: home, env: { PATH: process.env.PATH, HOME: home } });
    return readJson(join(home, '.claude/settings.json')).hooks;
  } finally {
    rmSync(home, { recursive: true });
  }
}

const inPlugin = (path) => `\${CLAUDE_PLUGIN_ROOT}/${path}`;

rmSync(market, { recursive: true, force: true });
for (const folder of ['dist', 'cases', 'skills'])
  cpSync(folder, join(plugin, folder), {
    recursive: true,
    filter: (path) => !/\.(cache|map)\b|^dist\/types/.test(path),
  });
Object.keys(dependencies).forEach(copyPackage);
write(join(plugin, 'package.json'), { name, version, license, type, exports });
write(join(plugin, 'bin/readback'), '#!/bin/sh\nexec node "$(dirname "$0")/../dist/cli.cjs" "$@"\n', 0o755);
write(
  join(plugin, 'hooks/run'),
  `#!/bin/sh
# The hooks that \`readback init\` wrote run too, and nothing may fire twice.
for file in "$CLAUDE_PROJECT_DIR"/.claude/settings.json "$CLAUDE_PROJECT_DIR"/.claude/settings.local.json "\${CLAUDE_CONFIG_DIR:-$HOME/.claude}"/settings.json; do
  [ -f "$file" ] || continue
  while IFS= read -r line || [ -n "$line" ]; do
    case $line in *'hook claude-code'*'# readback'*) exit 0 ;; esac
  done <"$file"
done
exec node "$CLAUDE_PLUGIN_ROOT/dist/cli.cjs" "$@"
`,
  0o755,
);
const hooks = hooksOfInit();
for (const hook of Object.values(hooks).flatMap((groups) => groups.flatMap((group) => group.hooks)))
  hook.command = hook.command.replace(/^.*? hook /, () => `sh "${inPlugin('hooks/run')}" hook `);
write(join(plugin, 'hooks/hooks.json'), { hooks });
write(join(plugin, '.mcp.json'), {
  mcpServers: { readback: { command: 'node', args: [inPlugin('dist/cli.cjs'), 'mcp'] } },
});
const owner = { name: 'Readback' };
write(join(plugin, '.claude-plugin/plugin.json'), { name, version, description, license, author: owner });
write(join(market, '.claude-plugin/marketplace.json'), {
  name,
  owner,
  description,
  plugins: [{ name, description, source: './readback' }],
});
