import { posix } from 'node:path';

/** Whether a workspace's list of member patterns, in which `!` excludes, takes in a folder below it. */
export async function isMember(workspace: string, patterns: string[], folder: string): Promise<boolean> {
  const { default: picomatch } = await import('picomatch');
  const path = posix.relative(`/${workspace}`, `/${folder}`);
  const matching = patterns.filter((pattern) =>
    picomatch.isMatch(path, posix.join(pattern.replace(/^!/, ''), '.').replace(/\/$/, '')),
  );
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}
