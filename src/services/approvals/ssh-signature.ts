import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import { temporaryFolder } from '../../platform/temporary.ts';

/** Keeps a signature made for anything else, such as a commit, from passing as an approval. */
const NAMESPACE = ['-n', 'readback'];

function inScratch<T>(files: Record<string, string>, work: (path: (name: string) => string) => T): T {
  const folder = temporaryFolder('signature');
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    return work((name) => join(folder, name));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Without `input` it has the terminal, to ask for a passphrase or a touch. */
function sshKeygen(args: string[], input?: string): boolean {
  const stdio = input === undefined ? 'inherit' : 'pipe';
  const { status, error } = spawnSync('ssh-keygen', ['-q', '-Y', ...args], { input, stdio });
  if (error && status === null)
    throw new ReadbackError(`Signed approvals need ssh-keygen (${error.message}). Install OpenSSH 8.2 or later.`);
  return status === 0;
}

/** `key` is a private key's file, or a public key's whose other half is in ssh-agent. */
export function sign(text: string, key: string): string {
  return inScratch({ text }, (path) => {
    if (!sshKeygen(['sign', ...NAMESPACE, '-f', key, path('text')]))
      throw new ReadbackError(`ssh-keygen could not sign with ${key}. Name your SSH key with --key FILE.`);
    return readFileSync(path('text.sig'), 'utf8');
  });
}

export function isSignedBy(text: string, signature: string, publicKey: string): boolean {
  return inScratch({ signature, signers: `signer ${publicKey}\n` }, (path) =>
    sshKeygen(['verify', ...NAMESPACE, '-f', path('signers'), '-I', 'signer', '-s', path('signature')], text),
  );
}
