/** A key that ends in `Env` holds the name of an environment variable, never the secret itself. */
export interface TelegramTarget {
  kind: 'telegram';
  chat: string;
  topic?: number;
  tokenEnv: string;
  baseUrl?: string;
}

export interface SlackTarget {
  kind: 'slack';
  urlEnv: string;
}

export interface WebhookTarget {
  kind: 'webhook';
  /** One of the two is set. */
  url?: string;
  urlEnv?: string;
  tokenEnv?: string;
}

export type NotifyTarget = TelegramTarget | SlackTarget | WebhookTarget;

/** Where alerts go, by the name that the person gave each place. */
export type Notify = Record<string, NotifyTarget>;

export interface Alert {
  /** What it is about, such as a job. */
  key: string;
  title: string;
  lines: readonly string[];
}

export function secretVariables(notify: Notify): string[] {
  return Object.values(notify).flatMap((target) =>
    Object.entries(target).flatMap(([key, name]) => (key.endsWith('Env') && name ? String(name) : [])),
  );
}
