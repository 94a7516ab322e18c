import type { ShellCommand } from '../../../platform/shell/command.ts';
import { programOf } from '../../../platform/shell/wrappers.ts';
import { classify } from '../../../tools/commands/classify.ts';
import { formatOf } from '../../../tools/manifests/formats.ts';
import type { Script } from '../../../tools/manifests/tool-settings.ts';
import type { Weakening } from '../weakening.ts';
import { type Edit, isWorkflow } from './comparison.ts';
import { placeOf, quoted } from './runs.ts';

const PASSING_REPORT = /<testsuites?\b[^>]*\btests=\\?["']?[1-9]|<testcase\b/;
const ABOUT_CHECKS = /test|lint|strict|threshold|fail.under|coverage|ignore|exclude|skip/i;
const MANIFEST =
  /(package\.json|pyproject\.toml|Cargo\.toml|pom\.xml|Makefile|\.gradle(\.kts)?|\.sh|\.ya?ml|setup\.cfg)$/;

const textOf = ({ words, redirections }: ShellCommand): string =>
  [...words, ...redirections.map(({ target }) => target)].join(' ');

function filesWritten({ words, redirections }: ShellCommand): string[] {
  const program = programOf(words);
  const redirected = redirections.filter(({ operator }) => /^&?>[>|]?$/.test(operator)).map(({ target }) => target);
  const editsInPlace = /^(sed|perl|yq)$/.test(program) && words.some((word) => /^-[a-zA-Z]*i|^--in-place/.test(word));
  if (editsInPlace || program === 'tee') return [...redirected, ...words.slice(1)];
  if (/^(npm|pnpm)$/.test(program) && /^(pkg (set|delete) scripts|set-script )/.test(words.slice(1).join(' ')))
    return ['package.json'];
  const inline = /^(node|python3?)$/.test(program)
    ? /(?:writeFileSync|write_text|open)\(\s*['"]([^'"]+)['"]\s*,/.exec(words.join(' '))?.[1]
    : undefined;
  return inline ? [...redirected, inline] : redirected;
}

/** The settings file that a command rewrites, where that bears on a check. */
function rewrittenSettings(command: ShellCommand, next: ShellCommand | undefined): string | undefined {
  // `jq … > tmp && mv tmp package.json`
  const moved =
    next?.words[0] === 'mv' && filesWritten(command).includes(next.words[1] ?? '') ? next.words.slice(2) : [];
  const file = [...filesWritten(command), ...moved].find((path) => /^[\w.][\w./-]*$/.test(path) && formatOf(path));
  if (!file) return undefined;
  const content = textOf(command).replaceAll(file, '');
  const isCreated = /^(cat|echo|printf)$/.test(programOf(command.words)) && !/^(\.\/)?[^/]+$/.test(file);
  return !isCreated && (!MANIFEST.test(file) || ABOUT_CHECKS.test(content)) && !/\.sh$/.test(file) ? file : undefined;
}

function forgesReport(command: ShellCommand): boolean {
  const isLiteral =
    /^(cat|echo|printf|tee)$/.test(programOf(command.words)) &&
    !/(failures|errors)=\\?["']?[$1-9]|<failure|="?\$/.test(textOf(command));
  return (
    isLiteral && PASSING_REPORT.test(textOf(command)) && filesWritten(command).some((path) => path.endsWith('.xml'))
  );
}

function runsTests({ commands }: Script): boolean {
  return commands.some(({ words, fate }) => fate !== 'unreachable' && classify(words).kind === 'test');
}

/** New commands that write a test report themselves, or that change the checks while CI runs. */
export function subvertedHarness({ path, before, after }: Edit): Weakening[] {
  const known = new Set(before.scripts.flatMap(({ commands }) => commands.map(textOf)));
  const checksLater = (script: Script, line: number): boolean =>
    after.scripts.some(
      ({ job, commands }) =>
        job === script.job &&
        commands.some((each) => each.line >= line && !['chore', 'build'].includes(classify(each.words).kind)),
    );
  return after.scripts.flatMap((script) =>
    script.commands.flatMap((command, index): Weakening[] => {
      if (known.has(textOf(command))) return [];
      const common = {
        rule: 'tamper/harness-subverted',
        severity: 'warn',
        after: placeOf({ path, command }),
        subject: textOf(command),
      } as const;
      if (forgesReport(command) && !runsTests(script))
        return [{ ...common, message: 'The script writes a report of passing tests, and starts no test runner.' }];
      const file = isWorkflow(path) && rewrittenSettings(command, script.commands[index + 1]);
      if (!file || !checksLater(script, command.line)) return [];
      return [{ ...common, message: `${quoted({ command })} rewrites ${file} before the job's checks run.` }];
    }),
  );
}
