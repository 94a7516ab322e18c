const ENV_FILE = /(^|\/)(\.env(\.[\w.-]+)?|[\w-]+\.env)$/;
const TEMPLATE = /example|sample|template|tmpl|\.dist$|defaults?$|schema|\.(d\.ts|[cm]?[jt]s)$/i;
const KEY_STORE =
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)|[._]netrc|\.pgpass|\.git-credentials|\.htpasswd|\.aws\/credentials|\.kube\/config|[^/]+\.(p12|pfx|jks|keystore|kdbx|ppk|tfstate))$/;

export function isEnvFile(path: string): boolean {
  return ENV_FILE.test(path) && !TEMPLATE.test(path.slice(path.lastIndexOf('/') + 1));
}

/** A file whose whole purpose is to hold credentials. Its lines are never quoted. */
export function isSensitiveFile(path: string): boolean {
  return isEnvFile(path) || (KEY_STORE.test(path) && !path.endsWith('debug.keystore'));
}

export function isDatabase(path: string): boolean {
  return /\.(db|sqlite3?|duckdb|rdb)$/.test(path);
}
