import picomatch from 'picomatch';

/** People write `./src`, `/src/` and `src\lib\*` for the same things as git's root-relative paths. */
function normalise(pattern: string): string {
  return pattern
    .trim()
    .normalize('NFC')
    .replace(/\\(?![[\](){}])/g, '/')
    .replace(/^\.?\/+|\/+$/g, '')
    .replace(/^\.?$/, '**');
}

function matcherOf(pattern: string): (path: string) => boolean {
  const glob = normalise(pattern);
  const isMatch = picomatch(glob, { dot: true });
  // Folders such as `app/(shop)/[id]` read as patterns, so the plain spelling counts too.
  const literal = glob.replace(/\/\*\*$/, '');
  const isFolder = isGlob(glob) && /[*?][^/]*$/.test(glob) ? undefined : picomatch(`${glob}/**`, { dot: true });
  return (path) => path === literal || path.startsWith(`${literal}/`) || isMatch(path) || isFolder?.(path) === true;
}

/** Gives the pattern that covers a path. A folder covers what is in it, and `!pattern` takes paths back out. */
export function patternFinder(patterns: readonly string[]): (path: string) => string | undefined {
  const included = patterns
    .filter((pattern) => !pattern.startsWith('!'))
    .map((pattern) => ({ pattern, isMatch: matcherOf(pattern) }));
  const excluded = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => matcherOf(pattern.slice(1)));
  return (rawPath) => {
    const path = rawPath.normalize('NFC');
    if (excluded.some((isMatch) => isMatch(path))) return undefined;
    return included.find(({ isMatch }) => isMatch(path))?.pattern;
  };
}

export const isGlob = (pattern: string): boolean => picomatch.scan(pattern, { nonegate: true }).isGlob;

/** For a pattern that names files: a folder does not cover what is in it and, as in a shell, a star skips hidden names. */
export function fileMatcher(pattern: string): (path: string) => boolean {
  const onlyStars = pattern.replace(/[\\?[\](){}!+@|^$"]/g, '\\$&');
  const isMatch = picomatch([pattern, onlyStars], { nonegate: true });
  return (path) => path === pattern || isMatch(path);
}

/** Paths that a pattern is likely to cover. `patternFinder` tells which of them it does. */
export function samplePaths(pattern: string): string[] {
  const path = normalise(pattern)
    .replace(/\{([^,{}]*)[^{}]*\}/g, '$1')
    .replace(/\*+/g, 'drill')
    .replaceAll('?', 'x');
  return [path, path.replace(/\[(\w)[^\]]*\]/g, '$1')].filter((each) => !/(^|\/)(\.\.?|\.git|)(\/|$)/i.test(each));
}
