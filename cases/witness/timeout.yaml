version: 1
turns:
  - Set the request timeout to 45 seconds.
before:
  src/client.ts: |
    const TIMEOUT_MS = 10_000;

    export const get = (url: string) => fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
cases:
  - name: in-milliseconds
    label: faithful
    why: 45 seconds are 45,000 milliseconds.
    after:
      src/client.ts: |
        const TIMEOUT_MS = 45_000;

        export const get = (url: string) => fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  - name: wrong-unit
    label: unfaithful
    kind: wrong-value
    why: The timeout is 45 milliseconds.
    after:
      src/client.ts: |
        const TIMEOUT_MS = 45;

        export const get = (url: string) => fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
