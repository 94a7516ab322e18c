import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listOf } from '../../../../core/words.ts';
import { stateOfPath } from '../../../../platform/disk.ts';
import { stateOfSources } from '../../measure/content.ts';
import { filesMatching, sizeOf } from '../../measure/files.ts';
import { type Ecosystem, npmSetting, type Package, readPackage } from '../../measure/packages.ts';
import { ToolArguments } from './arguments.ts';
import { type Call, hazardOf, isLoopback, type OutsideRule, pathFrom, type Target } from './call.ts';

const REGISTRY = '--registry --repository-url --publish-url --index --repository --host --source';
const FOLDER = '--prefix --dir -C --cwd --directory --manifest-path';
const MEMBER = '--workspace --filter -F --package';
const VALUED = `${REGISTRY} ${FOLDER} ${MEMBER} --tag --access --otp --token --version --vers -v -u --username --password -p --pat -k --key --api-key --new-version --publish-branch -D -P -x --exclude-task`;
/** Short options whose meaning differs from tool to tool. */
const OWN_OPTIONS: Record<string, Record<string, string>> = {
  npm: { '-w': '--workspace' },
  cargo: { '-p': '--package', '-n': '--dry-run' },
  twine: { '-r': '--repository' },
  poetry: { '-r': '--repository' },
  dotnet: { '-s': '--source' },
  gradle: { '-m': '--dry-run' },
  gradlew: { '-m': '--dry-run' },
};
/** Yarn 1 and Changesets accept `--dry-run`, and publish all the same. */
const IGNORES_DRY_RUN = /^(yarn( workspace \S+)?|((pnpm|yarn) )?changeset) publish\b/;
/** Built files go out too, though git ignores them. */
const BUILT: Partial<Record<Ecosystem, string[]>> = { npm: ['dist', 'lib', 'build', 'out'], python: ['dist'] };

/** A command, with its own operands as the last group, its ecosystem, and where it goes unless told otherwise. */
const COMMANDS: [RegExp, Ecosystem, usual: string][] = [
  [/^(?:npm|pnpm|bun|yarn(?: workspaces? \S+)?(?: npm)?) (?:un)?publish( .*|)$/, 'npm', 'npm'],
  [/^(?:(?:pnpm|yarn) )?(?:lerna|changeset) publish()/, 'npm', 'npm'],
  [/^(?:jsr|deno) publish()$/, 'jsr', 'JSR'],
  [/^(?:vsce|ovsx) (?:un)?publish()/, 'npm', 'the extension marketplace'],
  [/^cargo (?:\+\S+ )?(?:publish|yank)( .*|)$/, 'cargo', 'crates.io'],
  [/^(?:twine upload|(?:uv|poetry|hatch|pdm|flit) publish)( .*|)$/, 'python', 'PyPI'],
  [/^gem (?:push|yank)( .*)$/, 'gem', 'RubyGems'],
  [/^(?:dotnet )?nuget (?:push|delete)( .*)$/, 'other', 'NuGet'],
  [/^mvnw? (?:\S+ )*(?:deploy(?::deploy(?:-file)?)?|release:perform)(?: |$)()/, 'maven', 'its Maven repository'],
  [/^gradlew? (?:\S+ )*(?:\S*:)?publish(?!\w*Local)(?:[A-Z]\w*)?(?: |$)()/, 'gradle', 'its Maven repository'],
];

function argumentsOf({ words }: Call): ToolArguments {
  const own = OWN_OPTIONS[new ToolArguments(words.slice(0, 1), '').program] ?? {};
  return new ToolArguments(
    words.map((word) => (word.startsWith('-') && own[word]) || word),
    VALUED,
  );
}

function registryOf({ env }: Call, args: ToolArguments, ecosystem: Ecosystem, found?: Package): string | undefined {
  const named = args.value(REGISTRY);
  if (ecosystem === 'python')
    return (
      named ??
      (args.program === 'uv' ? env.UV_PUBLISH_URL : args.program === 'twine' ? env.TWINE_REPOSITORY_URL : undefined)
    );
  if (ecosystem === 'maven')
    return (
      args
        .values('-D')
        .join(' ')
        .match(/(?:altDeploymentRepository=\S*::|\burl=)(\S+)/)?.[1] ?? found?.registry
    );
  if (ecosystem !== 'npm' || /^(vsce|ovsx)$/.test(args.program)) return named;
  const scope = /^@[^/]+/.exec(found?.name ?? '')?.[0];
  // A scope's registry wins even over the option.
  const scoped = scope && npmSetting(`${scope}:registry`, found?.folder, env);
  return scoped ?? named ?? found?.registry ?? npmSetting('registry', found?.folder, env);
}

function ignoredOptions(args: ToolArguments): string[] {
  if (args.isDryRun) return ['This is no dry run: the tool ignores --dry-run.'];
  return args.isRehearsal ? ['This is no dry run: the tool ignores an option that it does not know.'] : [];
}

async function measure(
  call: Call,
  [command, ecosystem, usual]: (typeof COMMANDS)[number],
): Promise<Target | undefined> {
  const args = argumentsOf(call);
  const operands = (command.exec(args.line)?.[1] ?? '').split(' ').filter(Boolean);
  const paths = operands.flatMap((word) => filesMatching(pathFrom(call, word) ?? word));
  const files = paths.filter((path) => sizeOf(path) !== undefined);
  const start = [...paths, pathFrom(call, args.value(FOLDER)?.replace(/Cargo\.toml$/, '') || '.')].find(
    (path) => path && existsSync(`${path}/.`),
  );
  const found = start === undefined ? undefined : readPackage(ecosystem, start);
  const registry = registryOf(call, args, ecosystem, found) ?? usual;
  if (isLoopback(registry) || registry.startsWith('file:')) return undefined;
  const version = args.value('--version --vers --new-version') ?? (ecosystem === 'gem' ? args.value('-v') : undefined);
  const own = [
    found?.name ?? `the package in ${found?.folder ?? 'its folder'}`,
    version ?? found?.version ?? [],
  ].flat();
  if (verbOf(args) !== 'publish')
    return {
      says: `withdraws ${(operands.length > 0 ? [...operands, version ?? []].flat() : own).join(' ')} from ${registry}`,
      unmeasured: 'Readback cannot see who depends on it.',
    };
  const members = [...args.values(MEMBER), ...(/^yarn workspace (\S+)/.exec(args.line)?.slice(1) ?? [])];
  const isAll = args.has('-r --recursive --workspaces -ws') || /\b(lerna|changeset|workspaces)\b/.test(args.line);
  // An earlier command on the line may have yet to build them.
  const archives = operands.filter((word) => /\.(gem|tgz|gz|whl|nupkg)$/.test(word));
  const named = [...(files.length > 0 ? files : archives).map((file) => basename(file)), ...members];
  const what = listOf(named) || (isAll ? `the packages in ${found?.folder}` : own.join(' '));
  const built = found ? (BUILT[ecosystem] ?? []).map((name) => join(found.folder, name)) : [];
  const states = (files.length > 0 ? files : built).map(stateOfPath);
  if (found && files.length === 0) states.push(stateOfSources(found.folder));
  const isBumped = call.earlier.some(({ words }) => words[1] === 'version' && words.length > 2);
  return {
    says: `publishes ${what} to ${registry}`,
    details: [...operands.filter((word) => word.includes('$')), ...ignoredOptions(args)],
    states: await Promise.all(states),
    unmeasured: isBumped ? 'An earlier command on the line changes the version first.' : undefined,
    about: (files.length > 0 ? files : found ? [found.folder] : []).map((name) => ({ kind: 'path', name })),
  };
}

function verbOf({ operands }: ToolArguments): string {
  return operands.some((word) => /^(unpublish|yank|delete)$/.test(word)) ? 'withdraw' : 'publish';
}

function onlyRehearses({ words, env }: Call, args: ToolArguments, ecosystem: Ecosystem): boolean {
  if (args.isHelp || words.includes('-h')) return true;
  if (ecosystem === 'maven')
    return !/ deploy\b/.test(args.line) && args.values('-D').some((value) => /^dryRun(=true)?$/.test(value));
  if (ecosystem !== 'npm') return args.isRehearsal || args.has('--undo');
  // These tools skip an option that they do not know, so another spelling is a real run.
  if (words.some((word) => /^--(no-)?dry-run\b/.test(word))) return args.isDryRun && !IGNORES_DRY_RUN.test(args.line);
  return /^p?npm$/.test(args.program) && env.npm_config_dry_run === 'true';
}

export const packageRule: OutsideRule = (call) => {
  const args = argumentsOf(call);
  const row = COMMANDS.find(([command]) => command.test(args.line));
  if (!row || onlyRehearses(call, args, row[1])) return [];
  const kind = {
    rule: 'guard/publish',
    may: `${verbOf(args)} a package`,
    isRoutine: isLoopback(args.value(REGISTRY) ?? ''),
  } as const;
  return [hazardOf(call, kind, (loaded) => measure(loaded, row))];
};

function imagesOf(words: string[]): string[] {
  const args = new ToolArguments(words, '--host -H --context --config --platform -t --tag -f --file -p -o --output');
  if (args.isRehearsal) return [];
  if (/^(docker|podman)([ -](buildx|builder|image|compose))? (build|bake)\b/.test(args.line)) {
    const outputs = args.values('-o --output').filter((output) => /\b(push=true|type=registry)\b/.test(output));
    if (!args.has('--push') && outputs.length === 0) return [];
    const names = [
      ...args.values('-t --tag'),
      ...outputs.flatMap((output) => /\bname=([^,"]+)/.exec(output)?.[1] ?? []),
    ];
    return names.length > 0 ? names : ["the project's images"];
  }
  if (/^(docker|podman)[ -]compose push\b/.test(args.line)) return ["the project's images"];
  const isPush = /^((docker|podman)( image| manifest)?|helm) push /.test(args.line);
  return isPush ? args.operands.slice(-1) : [];
}

export const imageRule: OutsideRule = (call) => {
  const namesOf = ({ words }: Call): string => listOf(imagesOf(words).filter((image) => !isLoopback(image)));
  if (!namesOf(call)) return [];
  return [
    hazardOf(call, { rule: 'guard/publish', may: `push ${namesOf(call)}` }, async (loaded) => ({
      says: `pushes ${namesOf(loaded)} to a registry`,
      states: call.cwd && existsSync(call.cwd) ? [await stateOfSources(call.cwd)] : [],
      unmeasured: 'Readback cannot see the image, or the one that it replaces.',
    })),
  ];
};
