import type { LanguageId } from './model/source-model.ts';

const LANGUAGES: readonly [RegExp, LanguageId][] = [
  [/\.[cm]?[jt]sx?$/, 'javascript'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/\.java$/, 'java'],
];

export function languageOf(path: string): LanguageId | undefined {
  return LANGUAGES.find(([extension]) => extension.test(path))?.[1];
}
