import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../results/programs.ts';

function javaHomeFolder(): string {
  try {
    return userInfo().homedir;
  } catch {
    // A container may run as a user that the system does not know.
    return homedir();
  }
}

/** Where the person's Gradle keeps its downloads and settings. Java asks the system for the home, whatever HOME says. */
export function gradleHome(env: Environment): string {
  const option = (name: string): string | undefined =>
    new RegExp(`-D${name}=(\\S+)`).exec(`${env.GRADLE_OPTS} ${env.JAVA_OPTS} ${env.JAVA_TOOL_OPTIONS}`)?.[1];
  return env.GRADLE_USER_HOME || join(option('user\\.home') ?? javaHomeFolder(), '.gradle');
}
