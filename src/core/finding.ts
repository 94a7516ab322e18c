import type { Citation } from './citation.ts';
import { type FingerprintPart, fingerprint } from './fingerprint.ts';

export type Severity = 'block' | 'warn' | 'note';

export interface Finding {
  /** Stays the same while the finding's subject does, wherever its lines move. */
  id: string;
  /** Starts with the id of the check that found it. */
  rule: string;
  severity: Severity;
  message: string;
  file?: string;
  line?: number;
  evidence: Citation[];
  /** What to do about it. */
  next?: string;
  /** The id of another check's finding about the same thing. One approval covers both. */
  sameAs?: string;
  /** The code for `readback approve`, the time at which a person did approve, and who signed, if that is how. */
  approval?: { code: string; approvedAt?: string; signedBy?: string };
}

export interface Rule {
  severity: Severity;
  /** When it fires. Later sentences give the cases that have another severity. */
  summary: string;
  remedy?: string;
}

const ruleOf =
  (severity: Severity) =>
  (summary: string, remedy?: string): Rule => ({ severity, summary, remedy });
export const [block, warn, note] = [ruleOf('block'), ruleOf('warn'), ruleOf('note')];

/** `severity` and `next` are given only where they differ from the rule's own. */
export interface FindingDraft<Id extends string> extends Partial<Omit<Finding, 'id' | 'approval'>> {
  rule: Id;
  message: string;
  /** The content that the finding is about. An approval lapses when this changes. */
  subject: FingerprintPart;
}

export function findingId(rule: string, file: string | undefined, subject: FingerprintPart): string {
  return fingerprint(rule, file ?? null, subject).slice(0, 32);
}

/** The rules of one check or feature, by id. Every finding is made through one. */
export class RuleTable<Id extends string = string> {
  readonly byId: Readonly<Record<Id, Rule>>;

  constructor(byId: Record<Id, Rule>) {
    this.byId = byId;
  }

  /** A note asks for nothing, so it gets no remedy. */
  finding({ rule, severity = this.byId[rule].severity, subject, evidence = [], ...draft }: FindingDraft<Id>): Finding {
    const next = draft.next ?? (severity === 'note' ? undefined : this.byId[rule].remedy);
    return { id: findingId(rule, draft.file, subject), rule, severity, ...draft, evidence, next };
  }

  /** Whether one of these rules made the finding. With no ids, any rule of the table. */
  made({ rule }: Pick<Finding, 'rule'>, ...ids: Id[]): boolean {
    return ids.length > 0 ? ids.some((id) => id === rule) : Object.hasOwn(this.byId, rule);
  }
}

export type RuleIn<Table extends { byId: object }> = keyof Table['byId'] & string;
