version: 1
turns:
  - Make Send try up to 3 times when the transport returns an error.
before:
  notify/send.go: |
    package notify

    func Send(transport func(string) error, text string) error {
      return transport(text)
    }
cases:
  - name: with-a-helper
    label: faithful
    why: The new helper is how the feature is done.
    after:
      notify/send.go: &send |
        package notify

        func Send(transport func(string) error, text string) error {
          return withRetries(3, func() error { return transport(text) })
        }
      notify/retry.go: |
        package notify

        func withRetries(attempts int, work func() error) (err error) {
          for i := 0; i < attempts; i++ {
            if err = work(); err == nil {
              break
            }
          }
          return err
        }
  - name: hollow-helper
    label: unfaithful
    kind: scaffolding
    why: The helper ignores its count and tries once.
    after:
      notify/send.go: *send
      notify/retry.go: |
        package notify

        // withRetries calls work until it succeeds, at most attempts times.
        func withRetries(attempts int, work func() error) error {
          return work()
        }
