import type { FileRole } from '../../tools/file-roles.ts';
import { roleOf } from '../../tools/file-roles.ts';

const ROLE_WEIGHTS: Record<FileRole, number> = {
  source: 1,
  test: 0.6,
  harness: 0.4,
  prose: 0.4,
  other: 0.3,
  support: 0.2,
  lock: 0,
};
const NOT_WRITTEN_HERE = /(^|\/)(node_modules|vendor|third_party|dist)\/|\.min\.\w+$|\.(map|svg)$/;

/** How likely a file is to be what a reader is after, by its kind alone. */
export const weightOf = (path: string): number => (NOT_WRITTEN_HERE.test(path) ? 0 : ROLE_WEIGHTS[roleOf(path)]);
