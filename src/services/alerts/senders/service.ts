import { shorten } from '../../../core/words.ts';
import type { Alert } from '../../settings/notify.ts';

export interface Message extends Alert {
  /** The same on every try, so that a receiver can drop a repeat. */
  id: string;
  time: string;
}

export interface Post {
  url: string;
  headers?: Record<string, string>;
  json: object;
}

interface Answer {
  status: number;
  body: string;
}

export interface Reading {
  isAcknowledged: boolean;
  /** The service's own words for what is wrong. */
  says?: string;
  waitSeconds?: number;
  /** The fault lies in this message, so the next one may get through. */
  isAboutMessage?: boolean;
}

/** One target: how to put a message to it, and how to read its answer. */
export interface Service {
  /** The least time between two messages. */
  gapMs: number;
  /** Throws if the environment lacks what it needs. */
  post(message: Message): Post;
  read(answer: Answer): Reading;
}

/** Without the line end or the quotes that an environment file may leave on it. */
export const variableValue = (name: string): string => (process.env[name] ?? '').trim().replace(/^(["'])(.*)\1$/, '$2');

export function secretIn(name: string): string {
  const value = variableValue(name);
  if (!value) throw new Error(`${name} is not set. Cron and systemd do not read your shell's profile`);
  if (!/^[!-~]+$/.test(value)) throw new Error(`${name} holds a space or another stray character`);
  return value;
}

export function urlIn(name: string): string {
  const value = secretIn(name);
  if (!/^https?:\/\//i.test(value) || !URL.canParse(value)) throw new Error(`${name} holds no http or https URL`);
  return value;
}

/** At most `most` UTF-16 units, which is never more than `most` characters. */
export const textOf = ({ title, lines }: Alert, most: number): string => shorten([title, ...lines].join('\n'), most);

/** A word joiner is invisible, and keeps a chat from reading a name after the sign. */
export const withoutMentions = (text: string): string => text.replace(/@(?=\w)|<(?=[!#@])/g, '$&\u2060');
