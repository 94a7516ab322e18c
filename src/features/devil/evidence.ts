import type { Citation } from '../../core/citation.ts';
import { nameParts, sameTokens } from '../../languages/model/source-text.ts';
import { confirmItem, inventedNames, type PromptDocument } from '../../services/models/prompt-document.ts';
import type { ClaimedEvidence } from './prompt.ts';

/** A piece of evidence that code has read for itself. What it shows is the model's reading. */
export interface Support {
  citation: Citation;
  shows: string;
  fit: ClaimedEvidence['fit'];
}

export interface Premise {
  says: string;
  /** Set by code from `evidence`, never by the model. */
  status: 'supported' | 'contradicted' | 'mixed' | 'unmeasured';
  evidence: Support[];
}

export function premiseOf(says: string, given: readonly Support[]): Premise {
  const evidence = [...new Map(given.map((one) => [JSON.stringify([one.citation, one.fit]), one])).values()];
  const has = (wanted: Support['fit']): boolean => evidence.some(({ fit }) => fit === wanted);
  if (has('contradicts')) return { says, status: has('supports') ? 'mixed' : 'contradicted', evidence };
  return { says, status: has('supports') ? 'supported' : 'unmeasured', evidence };
}

/** Holds one answer against what its seat was shown, and counts. */
export class EvidenceValidator {
  confirmed = 0;
  invented = 0;
  readonly #shown: readonly PromptDocument[];
  readonly #claim: string[];

  constructor(shown: readonly PromptDocument[], claim: string) {
    this.#shown = shown;
    this.#claim = nameParts(claim);
  }

  evidence(claimed: readonly ClaimedEvidence[]): Support[] {
    return claimed.flatMap(({ citation: given, shows, fit }) => {
      const [citation] = confirmItem(this.#shown, [given], shows) ?? [];
      if (!citation) this.invented++;
      if (!citation || this.#isOnTrial(citation)) return [];
      this.confirmed++;
      return { citation, shows, fit };
    });
  }

  /** The argument cannot do without these sentences, so they stay, and the reader is told. */
  unseenNames(sentences: readonly string[]): string[] {
    return inventedNames(this.#shown, sentences.join('\n'));
  }

  /** A real quote of the claim, wherever it stands, is not invented. But it is no evidence. */
  #isOnTrial({ source, quote }: Citation): boolean {
    return source === 'proposal' || sameTokens(nameParts(quote), this.#claim);
  }
}
