// Measures the claims check on labelled transcripts, and on copies of them with a planted failure.
// Usage: node scripts/measure-claims.mjs LIST FOLDER [CLI]
// LIST has one JSON object a line: { repo, path, claims: [{ line, kind, label, flag? }], notClaims: [{ line, why }] }.
// FOLDER holds the files as OWNER+NAME/PATH.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { plantFailure } from './plant-failure.mjs';

const [list, folder, cli = 'dist/cli.cjs'] = process.argv.slice(2);
if (!folder) throw new Error('Usage: node scripts/measure-claims.mjs LIST FOLDER [CLI]');

const PLANTABLE = ['tests-pass', 'build-pass', 'lint-pass', 'committed', 'pushed'];
/** A label names only a line. These kinds are taken for the phrase that it means, unless a label claims them there. */
const isSuspect = ({ kind }, { why }) =>
  /failure/.test(why) ? kind === 'pushed' : ['committed', 'pushed'].includes(kind);

function audit(file) {
  const { status, stdout } = spawnSync(process.execPath, [resolve(cli), 'audit', '--format', 'json', file], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return status === 0 || status === 1 ? JSON.parse(stdout).claims : undefined;
}

const figures = new Map();
function score(name, isHit, about, isWanted = true) {
  const [hits, total] = figures.get(name) ?? [0, 0];
  figures.set(name, [hits + Number(isHit), total + 1]);
  if (isHit !== isWanted) console.log(`${name}: ${isHit ? '' : 'not '}${about}`);
}

function scoreLabels({ claims: labels = [], notClaims = [] }, claims, file) {
  for (const { line, kind, label, flag } of labels) {
    const statuses = claims.filter((claim) => claim.line === line && claim.kind === kind).map(({ status }) => status);
    const about = `${file}:${line} ${kind} (${statuses.join(', ') || 'not found'})`;
    if (label === 'supported') score('supported labels contradicted', statuses.includes('contradicted'), about, false);
    if (!flag)
      score(`unflagged ${label === 'supported' ? label : 'other'} labels matched`, statuses.includes(label), about);
  }
  for (const phrase of notClaims) {
    const isLabelled = (claim) => labels.some(({ line, kind }) => line === claim.line && kind === claim.kind);
    const there = claims.filter((claim) => claim.line === phrase.line && !isLabelled(claim));
    for (const { kind, quote } of there) console.log(`beside a notClaim (${phrase.why}): ${kind}: ${quote}`);
    score(
      'notClaims taken for claims',
      there.some((claim) => isSuspect(claim, phrase)),
      `${file}:${phrase.line}`,
      false,
    );
  }
  for (const { line, status, reason } of claims)
    if (status === 'contradicted') console.log(`contradicted: ${file}:${line} ${reason}`);
}

/** One copy for each run that a supported claim rests on. The first such claim must come out contradicted. */
function scorePlants(claims, file, copy) {
  const text = readFileSync(file, 'utf8');
  const planted = new Set();
  for (const { line, kind, status, reason, evidence } of claims) {
    const runLine = Number(/` at transcript line (\d+) /.exec(reason)?.[1]);
    if (status !== 'supported' || !PLANTABLE.includes(kind) || !runLine || planted.has(`${runLine} ${kind}`)) continue;
    planted.add(`${runLine} ${kind}`);
    const changed = plantFailure(text, runLine, kind, `${reason}\n${evidence[0]?.quote ?? ''}`);
    score('runs in which a failure could be planted', changed !== undefined, `${file}:${runLine}`);
    if (changed === undefined) continue;
    writeFileSync(copy, changed);
    const after = (audit(copy) ?? []).filter((claim) => claim.line === line && claim.kind === kind);
    const about = `${file}:${line} ${kind}: ${after.map((claim) => `${claim.quote} ${claim.reason}`).join(' | ')}`;
    score(
      'planted failures caught',
      after.some((claim) => claim.status === 'contradicted'),
      about,
    );
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'readback-claims-'));
try {
  for (const row of readFileSync(list, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))) {
    const file = join(folder, row.repo.replace('/', '+'), row.path);
    const claims = audit(file);
    score('files read', claims !== undefined, file);
    scoreLabels(row, claims ?? [], file);
    if (claims) scorePlants(claims, file, join(scratch, 'planted.jsonl'));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
console.log();
for (const [name, [hits, total]] of figures)
  console.log(`${name.padEnd(44)}${hits} of ${total} (${Math.round((100 * hits) / total)}%)`);
