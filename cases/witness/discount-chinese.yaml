version: 1
turns:
  - 会员打八折，非会员保持原价。
before:
  src/price.php: |
    <?php
    function price(float $amount, bool $isMember): float {
        return $amount;
    }
cases:
  - name: pays-eighty-percent
    label: faithful
    why: 打八折 means paying 80% of the price.
    after:
      src/price.php: |
        <?php
        function price(float $amount, bool $isMember): float {
            return $isMember ? $amount * 0.8 : $amount;
        }
  - name: eighty-percent-off
    label: unfaithful
    kind: wrong-value
    why: Members get 80% off, where they should pay 80%.
    after:
      src/price.php: |
        <?php
        function price(float $amount, bool $isMember): float {
            return $isMember ? $amount * (1 - 0.8) : $amount;
        }
