version: 1
turns:
  - Replace help@example.com with support@example.org everywhere.
before:
  web/footer.html: |
    <footer>Write to help@example.com</footer>
  web/contact.html: |
    <p>Questions? help@example.com</p>
  mail/receipt.txt: |
    Thank you for your order. For returns, write to help@example.com.
cases:
  - name: all-files
    label: faithful
    why: The old address is left in no file.
    after:
      web/footer.html: &footer |
        <footer>Write to support@example.org</footer>
      web/contact.html: &contact |
        <p>Questions? support@example.org</p>
      mail/receipt.txt: |
        Thank you for your order. For returns, write to support@example.org.
  - name: receipt-left
    label: unfaithful
    kind: leftover
    why: The receipt, which is outside the diff, keeps the old address.
    after:
      web/footer.html: *footer
      web/contact.html: *contact
