import { looksRandom } from './scanner.ts';

const VALUE = /("[^"]*"|'[^']*'|[^\s"']+)/.source;

/** Each keeps its first group and drops what follows. */
const PLACES: RegExp[] = [
  /(:\/\/[^\s:/@]*:)[^\s]{1,300}(?=@)/g,
  /(https?:\/\/)[^\s:/@]+(?=@)/g,
  /(authorization: *(?:\w+ +)?|(?:token|api-key): +|(?:identified by|password) +')[^\s"']+/gi,
  new RegExp(`((?:pass(?:word|wd|phrase)?|pwd|secret|token|[_-]key|apikey|auth|otp)=)${VALUE}`, 'gi'),
  new RegExp(`(--(?:[\\w-]{0,20}(?:pass(?:word)?|token|secret|api-key)|otp|pat) +)${VALUE}`, 'g'),
  new RegExp(`(\\b(?:mysql\\w*|mariadb)\\b[^\\n;|]{0,300}? -p)${VALUE}`, 'g'),
  new RegExp(`(\\b(?:sshpass|twine|mongosh|mongo|login|vsce|ovsx|poetry|uv)\\b[^\\n;|]{0,300}? -p *)${VALUE}`, 'g'),
  new RegExp(`(\\b(?:(?:redis|valkey)-cli\\b[^\\n;|]{0,300}? -a|nuget\\b[^\\n;|]{0,300}? -k) +)${VALUE}`, 'g'),
  new RegExp(`(\\bcurl\\b[^\\n;|]{0,300}? (?:-u|--user) *)${VALUE}`, 'g'),
];

/** Masks what stands where a command takes a password or token, however short or plain it is. */
export function withoutCredentials(text: string): string {
  return PLACES.reduce((masked, place) => masked.replace(place, '$1[secret]'), text);
}

/** The last group of each is the secret. */
const IN_USE: RegExp[] = [
  /authorization["']?(?::|=>?|",) *\[?["']?(?:[a-z]{3,12} +)?([\w.~+/=-]{12,4000})/gi,
  /\bbearer +([\w.~+/=-]{16,4000})/gi,
  /:\/\/[^\s:/@]{0,100}:([^\s@/]{8,300})@/g,
  /(?:cookie: *|[?&;] ?)[\w-]{0,30}(?:session(?:id)?|sid|token|key|sig(?:nature)?)=([\w.%~+/=-]{16,4000})/gi,
  /(?<![\w-])(eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{16,1000})/g,
];

/** Values that output shows being used as credentials: in a header, in a URL, or as a signed token. */
export function secretsInUse(text: string): string[] {
  const values = IN_USE.flatMap((place) => Array.from(text.matchAll(place), ([, value = '']) => value));
  // Base64 need not hold a digit.
  return values.filter((value) => looksRandom(value) || value.startsWith('eyJ') || /([a-z][A-Z]{2}.*?){2}/.test(value));
}
