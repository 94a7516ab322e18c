/** The build puts this in place of Secretlint's profiler, which keeps every mark and takes quadratic time. */
export const secretLintProfiler: { mark(): void } = { mark() {} };
