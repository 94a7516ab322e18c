import { measuredDocument } from '../services/inquiry/documents.ts';
import type { PromptDocument } from '../services/models/prompt-document.ts';
import type { OpenChange } from './open-change.ts';

export type Topic = 'layout' | 'code' | 'dependencies' | 'tests' | 'history' | 'failures';

/** A fact whose citation is yet to be confirmed. */
export interface FactDraft {
  topic: Topic;
  says: string;
  exhibit: string;
  line: number;
}

/** What one measurement adds to a dossier. */
export interface Section {
  /** The most needed first. */
  documents: PromptDocument[];
  facts: FactDraft[];
  unknowns: string[];
}

/** A measured line, and the fact that it bears out, if it is worth stating. */
export interface Row {
  text: string;
  says?: string;
}

export const onlyUnknown = (...unknowns: string[]): Section => ({ documents: [], facts: [], unknowns });

export async function measuredSection(
  opened: OpenChange,
  topic: Topic,
  rows: readonly Row[],
  unknowns: string[] = [],
): Promise<Section> {
  const texts = rows.map(({ text }) => text);
  return {
    documents: rows.length > 0 ? [await measuredDocument(opened, topic, texts)] : [],
    facts: rows.flatMap(({ says }, index) => (says ? { topic, says, exhibit: topic, line: index + 1 } : [])),
    unknowns,
  };
}
