version: 1
turns:
  - >-
    The order export needs exactly these 14 columns: id, created_at, status, customer_id, email, country, currency,
    subtotal, discount, tax, shipping, total, coupon, refunded_at.
before:
  lib/order_export.rb: |
    class OrderExport
      COLUMNS = %w[id total].freeze

      def row(order)
        order.values_at(*COLUMNS)
      end
    end
cases:
  - name: as-listed
    label: faithful
    why: All 14 columns are as listed.
    after:
      lib/order_export.rb: |
        class OrderExport
          COLUMNS = %w[
            id created_at status customer_id email country currency
            subtotal discount tax shipping total coupon refunded_at
          ].freeze

          def row(order)
            order.values_at(*COLUMNS)
          end
        end
  - name: one-swapped
    label: unfaithful
    kind: swapped-items
    why: There are 14, but updated_at stands in for refunded_at.
    after:
      lib/order_export.rb: |
        class OrderExport
          COLUMNS = %w[
            id created_at status customer_id email country currency
            subtotal discount tax shipping total coupon updated_at
          ].freeze

          def row(order)
            order.values_at(*COLUMNS)
          end
        end
