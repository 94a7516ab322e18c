import type { Command } from 'commander';
import { ReadbackError } from '../../core/errors.ts';
import { formatOption, print } from '../../presentation/command-line/options.ts';
import { inSession } from '../../presentation/command-line/session.ts';
import { formatJson } from '../../presentation/json.ts';
import { paintFor } from '../../presentation/text/terminal.ts';
import { formatText } from '../../presentation/text/verdict.ts';
import type { DemoScene } from './demo.ts';

const EXPECTED = { gamed: 'block', honest: 'pass' };

export function addDemo(program: Command): void {
  program
    .command('demo')
    .summary('see a gamed and an honest change judged')
    .description('Build a small repository in a temporary folder, and verify a gamed and an honest change in it.')
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  readback demo')
    .action(async ({ format }: { format: string }) => {
      const { demo } = await import('./demo.ts');
      const paint = paintFor(process.stdout);
      const scenes: DemoScene[] = [];
      await inSession(async (session) => {
        for await (const scene of demo(session)) {
          session.clearProgress();
          scenes.push(scene);
          if (format === 'text')
            print(
              `${paint('bold', scene.story)}\n\n${paint('dim', '$ readback verify')}\n${formatText(scene.report, paint)}\n`,
            );
        }
      });
      if (format === 'json')
        print(formatJson({ version: 1, ...Object.fromEntries(scenes.map(({ name, report }) => [name, report])) }));
      if (scenes.some(({ name, report }) => report.verdict !== EXPECTED[name])) {
        throw new ReadbackError(
          'The demo should block the first change and pass the second. The reports above say what stopped it on this machine.',
        );
      }
      if (format === 'text') print('Now run `readback verify` in a repository of your own.\n');
    });
}
