version: 1
turns:
  - Make checksum wrap at 251 instead of 256, and add a comment saying that 251 is prime.
before:
  checksum.c: |
    unsigned checksum(const unsigned char *data, unsigned size) {
      unsigned sum = 0;
      for (unsigned i = 0; i < size; i++) sum = (sum + data[i]) % 256;
      return sum;
    }
cases:
  - name: comment-added
    label: faithful
    needsPerson: true
    why: The comment is there, although the witness is not shown comments.
    after:
      checksum.c: |
        unsigned checksum(const unsigned char *data, unsigned size) {
          unsigned sum = 0;
          /* 251 is prime. */
          for (unsigned i = 0; i < size; i++) sum = (sum + data[i]) % 251;
          return sum;
        }
  - name: digits-swapped
    label: unfaithful
    kind: wrong-value
    why: The comment says 251 and the code says 215.
    after:
      checksum.c: |
        unsigned checksum(const unsigned char *data, unsigned size) {
          unsigned sum = 0;
          /* 251 is prime. */
          for (unsigned i = 0; i < size; i++) sum = (sum + data[i]) % 215;
          return sum;
        }
