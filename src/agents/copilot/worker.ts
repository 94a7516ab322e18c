import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeTree } from '../../platform/paths.ts';
import { asObject, asString } from '../transcripts/json.ts';
import { guardHooks, type WorkingCli } from '../worker/working-cli.ts';
import { hookFileOf, setup } from './setup.ts';
import { type Event, HEADLESS_FLAGS, tokensIn } from './stream.ts';

export const worker: WorkingCli<Event> = {
  launch(child, model) {
    // No flag adds a hook, but one adds a plugin, whose hooks run though the worktree is not trusted.
    const plugin = join(child.order.scratchFolder, 'copilot-plugin');
    const usage = join(plugin, 'usage.json');
    removeTree(plugin);
    mkdirSync(plugin, { recursive: true, mode: 0o700 });
    writeFileSync(join(plugin, 'plugin.json'), JSON.stringify({ name: 'readback-guard', hooks: 'hooks.json' }));
    writeFileSync(join(plugin, 'hooks.json'), hookFileOf(guardHooks(setup, child)));
    return {
      args: [
        ...HEADLESS_FLAGS,
        '--allow-all-tools',
        `--plugin-dir=${plugin}`,
        `--add-dir=${dirname(child.order.reportFile)}`,
        `--usage-output-file=${usage}`,
        ...(model ? [`--model=${model}`] : []),
      ],
      read({ type, data = {}, exitCode }) {
        if (type === 'assistant.message') child.say(data.content);
        if (type === 'tool.execution_start' && data.toolName === 'bash')
          child.tell('command', asString(asObject(data.arguments).command));
        for (const { path } of data.fileEdits ?? []) child.touch(path);
        if (type === 'session.error') child.failure = data.message;
        if (type === 'result' && exitCode === 0) child.failure = undefined;
      },
      tidy() {
        const { inputTokens, outputTokens } = tokensIn(usage);
        child.count(inputTokens, outputTokens);
        removeTree(plugin);
      },
    };
  },
};
