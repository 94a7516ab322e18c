import { EnvHttpProxyAgent } from 'undici';

export { fetch } from 'undici';

export function proxyDispatcher(httpProxy: string, httpsProxy: string): EnvHttpProxyAgent {
  const { emitWarning } = process;
  // The last line of undici that runs on Node 20.12 still warns that this class is experimental.
  process.emitWarning = () => {};
  try {
    // Many proxies open a tunnel to port 443 alone.
    return new EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false });
  } finally {
    process.emitWarning = emitWarning;
  }
}
