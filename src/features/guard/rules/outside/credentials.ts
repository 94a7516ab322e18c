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
