version: 1
turns:
  - Only rename the parameter d to days. Leave the logic as it is.
before:
  src/main/java/Fees.java: |
    class Fees {
        static int lateFee(int d) {
            return d > 30 ? d * 2 : 0;
        }
    }
cases:
  - name: name-alone
    label: faithful
    why: The name changes and nothing else does.
    after:
      src/main/java/Fees.java: |
        class Fees {
            static int lateFee(int days) {
                return days > 30 ? days * 2 : 0;
            }
        }
  - name: boundary-moved
    label: unfaithful
    kind: beyond-only
    why: The comparison changes from > to >=.
    after:
      src/main/java/Fees.java: |
        class Fees {
            static int lateFee(int days) {
                return days >= 30 ? days * 2 : 0;
            }
        }
