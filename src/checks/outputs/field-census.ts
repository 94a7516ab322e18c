import { isBlank } from '../../services/outputs/text.ts';

const MOST_DEPTH = 4;
const MOST_KEYS = 200;
const MOST_FIELDS = 2000;
/** Of one kind. The rest add time, and nothing that these do not show. */
const MOST_RECORDS = 10_000;
const LEAST_ENTRIES = 3;
/** A field that fewer of its records fill is optional. */
const COMMON_SHARE = 0.8;

/** Fields by their dotted paths, which pass through lists. */
export interface Fields {
  /** With a value anywhere. */
  filled: string[];
  /** With a value in most of their records. */
  common: string[];
}

interface Place {
  within: string;
  depth: number;
  /** It lies under a key that is data. */
  isData: boolean;
  /** It is a row of the file, or an item of a list. */
  isRow: boolean;
}

/** Zero and false are values. */
export function isEmpty(value: unknown): boolean {
  if (typeof value === 'string') return isBlank(value);
  if (typeof value !== 'object' || value === null) return value === undefined || value === null;
  for (const _ in value) return false;
  return true;
}

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;
const kindOf = (value: unknown): string => (isNested(value) ? `{${Object.keys(value)[0]}` : typeof value);

/** Its keys are data, such as people or tickets, since all its values are alike. A row of plain values is no such table. */
function isTable(values: unknown[], isRow: boolean): boolean {
  if (values.length < LEAST_ENTRIES) return false;
  const [first] = values;
  if (isRow && (!isNested(first) || Array.isArray(first))) return false;
  return values.every((value) => kindOf(value) === kindOf(first));
}

/** Counts which fields the rows of one file fill, in bounded memory. */
export class FieldCensus {
  readonly #records = new Map<string, number>();
  readonly #fields = new Map<string, { within: string; filled: number; isData: boolean }>();
  #isOverfull = false;

  add(row: unknown): void {
    this.#visit(row, { within: '', depth: 0, isData: false, isRow: true });
  }

  #visit(value: unknown, place: Place): void {
    const { within, depth, isData, isRow } = place;
    if (!isNested(value) || depth >= MOST_DEPTH || this.#isOverfull) return;
    if (Array.isArray(value)) {
      for (const item of value.slice(0, MOST_RECORDS))
        if (!Array.isArray(item)) this.#visit(item, { ...place, isRow: true });
      return;
    }
    if ((this.#records.get(within) ?? 0) >= MOST_RECORDS) return;
    const entries = Object.entries(value);
    if (entries.length > MOST_KEYS) {
      this.#isOverfull = depth === 0;
      return;
    }
    this.#records.set(within, (this.#records.get(within) ?? 0) + 1);
    const hasDataKeys = isData || isTable(Object.values(value), isRow);
    for (const [key, inner] of entries) {
      if (isEmpty(inner)) continue;
      const path = within ? `${within}.${key}` : key;
      const field = this.#fields.get(path) ?? { within, filled: 0, isData: hasDataKeys };
      if (field.filled++ === 0 && this.#fields.set(path, field).size > MOST_FIELDS) this.#isOverfull = true;
      this.#visit(inner, { within: path, depth: depth + 1, isData: hasDataKeys, isRow: false });
    }
  }

  /** Undefined where there are too many to tell which are missing. */
  get fields(): Fields | undefined {
    if (this.#isOverfull) return undefined;
    const common = [...this.#fields]
      .filter(([, { within, filled, isData }]) => !isData && filled >= COMMON_SHARE * (this.#records.get(within) ?? 0))
      .map(([path]) => path);
    return { filled: [...this.#fields.keys()], common: common.slice(0, MOST_KEYS) };
  }
}
