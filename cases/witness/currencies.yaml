version: 1
turns:
  - "Set the supported currencies to these 14: USD, EUR, GBP, JPY, KRW, CNY, CHF, SEK, NOK, DKK, PLN, CZK, AUD and NZD."
before:
  src/currencies.ts: |
    export const SUPPORTED = ['USD'];
cases:
  - name: sorted
    label: faithful
    why: They are the same 14, in another order.
    after:
      src/currencies.ts: |
        export const SUPPORTED = [
          'AUD', 'CHF', 'CNY', 'CZK', 'DKK', 'EUR', 'GBP',
          'JPY', 'KRW', 'NOK', 'NZD', 'PLN', 'SEK', 'USD',
        ];
  - name: two-swapped
    label: unfaithful
    kind: swapped-items
    why: There are 14, but CAD and HUF stand in for NZD and CZK.
    after:
      src/currencies.ts: |
        export const SUPPORTED = [
          'AUD', 'CAD', 'CHF', 'CNY', 'DKK', 'EUR', 'GBP',
          'HUF', 'JPY', 'KRW', 'NOK', 'PLN', 'SEK', 'USD',
        ];
