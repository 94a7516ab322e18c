/** The time that OpenClaw puts before a prompt. */
export const STAMP: RegExp = /^\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d [^\]]*\] /;
