import { loadLibrary } from './package-files.ts';
import type * as Library from './proxy.bundle.ts';

const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];
const THIS_MACHINE = /^(localhost|127(\.\d+){3}|\[::1\])$/;

let dispatcher: ReturnType<typeof Library.proxyDispatcher> | undefined;

const proxyVariable = (protocol: string): string | undefined =>
  PROXY_VARIABLES.slice(protocol === 'https:' ? 0 : 2).find((name) => process.env[name]);

/** As curl does, it takes HOST:PORT too. */
const proxyFor = (protocol: string): string =>
  (process.env[proxyVariable(protocol) ?? ''] ?? '').replace(/^(?!\w+:\/\/|$)/, 'http://');

/** `fetch`, but with the proxy variables, which Node's own ignores. What is meant for this machine stays on it. */
export const fetchByProxy: typeof fetch = async (address, options) => {
  const url = new URL(String(address));
  if (!proxyVariable(url.protocol) || THIS_MACHINE.test(url.hostname)) return fetch(address, options);
  const library = loadLibrary<typeof Library>('proxy');
  dispatcher ??= library.proxyDispatcher(proxyFor('http:'), proxyFor('https:'));
  return library.fetch(url, { ...(options as object), dispatcher }) as unknown as Response;
};

/** For when an address could not be reached. Empty if no proxy is set. */
export function proxyAdvice(address: string): string {
  const url = new URL(address);
  const name = proxyVariable(url.protocol);
  if (!name) return '';
  return THIS_MACHINE.test(url.hostname)
    ? `The proxy in ${name} is not used for an address of this machine.`
    : `Check the proxy in ${name} too, or list the host in NO_PROXY.`;
}
