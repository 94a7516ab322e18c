import type { BreakableId, LanguageId } from './model/source-model.ts';

const LANGUAGES: readonly [RegExp, LanguageId][] = [
  [/\.[cm]?[jt]sx?$/, 'javascript'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/\.java$/, 'java'],
  [/\.cs$/, 'csharp'],
  [/\.kt$/, 'kotlin'],
  [/\.php$/, 'php'],
  [/\.rb$/, 'ruby'],
  [/\.swift$/, 'swift'],
];

export function languageOf(path: string): LanguageId | undefined {
  return LANGUAGES.find(([extension]) => extension.test(path))?.[1];
}

export function isBreakable(language: LanguageId | undefined): language is BreakableId {
  return /^(javascript|python|go|rust|java)$/.test(language ?? '');
}
