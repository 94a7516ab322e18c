import type { Citation } from '../../../core/citation.ts';
import type { Topic } from '../../../engine/section.ts';
import type { PromptDocument } from '../../../services/models/prompt-document.ts';

export interface Fact {
  topic: Topic;
  says: string;
  /** Confirmed against the dossier's exhibits. */
  citation: Citation;
}

/** One entry of the project's constitution. */
export interface ProjectRule {
  /** Also the name of its exhibit. */
  id: string;
  kind: 'rule' | 'never-again';
  citation: Citation;
}

/** What Readback measured of a project before any debate. */
export interface Dossier {
  version: 1;
  /** The commit beneath the working tree. */
  head: string | null;
  /** The working tree, as it was measured. */
  tree: string;
  facts: Fact[];
  rules: ProjectRule[];
  /** What is not known, a sentence each. */
  unknowns: string[];
  /** What a model is shown, the most needed first. The name is that of the JSON and of stored grillings. */
  exhibits: PromptDocument[];
}
