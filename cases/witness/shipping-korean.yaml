version: 1
turns:
  - 주문 금액이 5만 원 이상이면 배송비를 무료로 해 주세요. 제주 지역은 금액과 상관없이 3천 원을 추가해 주세요.
before:
  Shipping.kt: |
    fun shippingFee(total: Int, region: String): Int {
        return 2500
    }
cases:
  - name: both-rules
    label: faithful
    why: Shipping is free from 50,000 won, and Jeju always adds 3,000.
    after:
      Shipping.kt: |
        fun shippingFee(total: Int, region: String): Int {
            val base = if (total >= 50_000) 0 else 2500
            return base + if (region == "제주") 3000 else 0
        }
  - name: no-surcharge
    label: unfaithful
    kind: dropped-requirement
    why: The surcharge for Jeju is missing.
    after:
      Shipping.kt: |
        fun shippingFee(total: Int, region: String): Int {
            return if (total >= 50_000) 0 else 2500
        }
