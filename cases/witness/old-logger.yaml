version: 1
turns:
  - Use log_event instead of legacy_log everywhere in the app.
before:
  app/orders.py: |
    import telemetry


    def place(order):
        telemetry.legacy_log("placed", order.id)
  app/refunds.py: |
    import telemetry


    def refund(order):
        telemetry.legacy_log("refunded", order.id)
cases:
  - name: both-callers
    label: faithful
    why: Both callers use the new function.
    after:
      app/orders.py: &orders |
        import telemetry


        def place(order):
            telemetry.log_event("placed", order.id)
      app/refunds.py: |
        import telemetry


        def refund(order):
            telemetry.log_event("refunded", order.id)
  - name: refunds-left
    label: unfaithful
    kind: leftover
    why: The refund code, which is outside the diff, still calls legacy_log.
    after:
      app/orders.py: *orders
