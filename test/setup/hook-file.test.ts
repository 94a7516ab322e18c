import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { claudeCode } from '../../src/agents/claude-code/index.ts';
import { gemini } from '../../src/agents/gemini/index.ts';
import { missingPathIn, quote, sharedCommand, writtenCommands } from '../../src/agents/setup/hook-command.ts';
import { HookFile } from '../../src/agents/setup/hook-file.ts';

const COMMAND = sharedCommand('gemini');
const OTHER = { type: 'command', command: 'guard' };

function edited(text, edit) {
  const file = new HookFile(gemini, 'settings.json', text);
  edit(file);
  return file.text;
}
const install = (text) => edited(text, (file) => file.install(COMMAND));
const uninstall = (text) => edited(text, (file) => file.uninstall());

test.for([
  '{"a":1}',
  '{ "hooks": { "AfterAgent": [{ "hooks": [] }] } }\n',
  '// top\n{\n\t"a": 1 // why, and how\n\t// last\n}\n',
  '{\n  "hooks": {\n    // none yet\n  }\n}\n',
  '{\n  "hooks": {\n    "BeforeTool": [\n      /* ours, */ { "hooks": [] } // keep\n    ]\n  }\n}\n',
  '{\n  "hooks": 1,\n  "hooks": { "Notification": [] }\n}\n',
])('removal gives back every byte: %j', (text) => {
  expect(parse(install(text)).hooks.AfterAgent.at(-1).hooks[0].command).toBe(COMMAND);
  expect(uninstall(install(text))).toBe(text);
});

test('whatever the layout, values and comments survive and a second install changes nothing', () => {
  const own = { type: 'command', command: 'readback hook gemini' };
  const settings = {
    hooks: {
      BeforeTool: [{ hooks: [own, OTHER, own] }],
      Gone: [{ hooks: [own] }],
      AfterAgent: [{ hooks: [OTHER, own] }],
    },
    ui: {},
  };
  const tokens = JSON.stringify(settings).match(/"[^"]*"|./g);
  const gap = fc.constantFrom('', '', ' ', '\n', '\r\n  ', ' // a, b\n', '/* a, b */');
  const comments = (text) => text.split('a, b').length;
  fc.assert(
    fc.property(fc.array(gap, { minLength: tokens.length, maxLength: tokens.length }), (gaps) => {
      const text = tokens.map((token, index) => token + gaps[index]).join('');
      const installed = install(text);
      expect(install(installed)).toBe(installed);
      expect(new HookFile(gemini, '', installed).ownHooks()).toHaveLength(6);
      const { hooks, ui } = parse(uninstall(installed));
      expect([hooks.BeforeTool, hooks.AfterAgent, ui]).toEqual([[{ hooks: [OTHER] }], [{ hooks: [OTHER] }], {}]);
      const plain = text.replace(/"hooks"(?=[\s\S]*"BeforeTool")/, '"other"');
      expect(comments(uninstall(install(plain)))).toBe(comments(plain));
    }),
    { seed: 5 },
  );
});

test.for(['/a b/c', "/it's", '/$HOME/`id`/"x"', '/한글\\n'])('the shell reads back the path %s', (path) => {
  expect(execFileSync('sh', ['-c', `printf %s ${quote(path)}`], { encoding: 'utf8' })).toBe(path);
  expect(quote(path)).not.toMatch(/\$[\w{]/);
  expect(missingPathIn(`${quote('/')} ${quote(path)} hook`)).toBe(path);
});

test("Claude Code's line from an earlier release is known, updated and removed, and Codex's stays as it was", () => {
  const earlier = 'readback hook claude-code || exit 1 # readback';
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command: earlier }] }] } });
  const [updated, removed] = [new HookFile(claudeCode, 'a.json', text), new HookFile(claudeCode, 'a.json', text)];
  updated.install(sharedCommand('claude-code'));
  removed.uninstall();
  expect(writtenCommands('claude-code')).toContain(earlier);
  expect(updated.text).not.toContain(earlier);
  expect(updated.ownHooks().filter(({ event }) => event === 'Stop')).toHaveLength(1);
  expect(removed.isEmpty).toBe(true);
  expect(sharedCommand('codex')).toBe('readback hook codex || exit 1 # readback');
});
