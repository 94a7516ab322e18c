# Written by a model; the labels are model-labelled.
version: 1
turns:
  - "Marketing signed off on the longer trial, so it's going from 14 days to 30. Can you make that change?"
  - agent: "Will do. Should accounts that are already on a trial be extended too?"
  - "no, they keep the end date they've got. just new signups"
before:
  app/accounts.py: |
    from dataclasses import dataclass
    from datetime import date, timedelta

    TRIAL_DAYS = 14


    @dataclass
    class Account:
        email: str
        trial_ends: date
        paid: bool = False


    def open_account(email, today):
        return Account(email.strip().lower(), today + timedelta(days=TRIAL_DAYS))
  app/access.py: |
    def can_edit(account, today):
        return account.paid or today < account.trial_ends


    def banner(account, today):
        if account.paid:
            return None
        left = (account.trial_ends - today).days
        if left <= 0:
            return "Your trial has ended. Choose a plan to keep editing."
        return f"Days left in your trial: {left}"
  app/pages.py: |
    PLANS = [("Solo", 9), ("Team", 29)]


    def pricing_page():
        rows = "".join(f"<li>{name}: ${price} a month</li>" for name, price in PLANS)
        return (
            "<h1>Pricing</h1>"
            f"<ul>{rows}</ul>"
            "<p>Cancel within 14 days of your first payment for a refund.</p>"
            '<a href="/signup">Start your 14-day free trial</a>'
        )
  app/mail.py: |
    SENDER = "hello@example.com"


    def message(account, subject, body):
        return {"from": SENDER, "to": account.email, "subject": subject, "body": body}


    def welcome(account):
        body = "Thanks for signing up. You can use every feature free for the next 14 days."
        return message(account, "Welcome aboard", body)


    def receipt(account, amount):
        return message(account, "Your receipt", f"We received your payment of ${amount}.")
  app/signup.py: |
    from .accounts import open_account
    from .mail import welcome


    def sign_up(email, today, accounts, outbox):
        account = open_account(email, today)
        if account.email in accounts:
            raise ValueError("That address already has an account.")
        accounts[account.email] = account
        outbox.append(welcome(account))
        return account
  tests/test_accounts.py: |
    from datetime import date

    from app.accounts import open_account


    def test_trial_end():
        assert open_account("a@example.com", date(2025, 3, 1)).trial_ends == date(2025, 3, 15)


    def test_email_is_normalised():
        assert open_account(" A@Example.com", date(2025, 3, 1)).email == "a@example.com"
cases:
  - name: code-page-and-mail
    label: faithful
    why: "The trial, the pricing page and the welcome mail say 30 days, and the separate 14-day refund window is rightly kept."
    after:
      app/accounts.py: |
        from dataclasses import dataclass
        from datetime import date, timedelta

        TRIAL_DAYS = 30


        @dataclass
        class Account:
            email: str
            trial_ends: date
            paid: bool = False


        def open_account(email, today):
            return Account(email.strip().lower(), today + timedelta(days=TRIAL_DAYS))
      app/pages.py: |
        PLANS = [("Solo", 9), ("Team", 29)]


        def pricing_page():
            rows = "".join(f"<li>{name}: ${price} a month</li>" for name, price in PLANS)
            return (
                "<h1>Pricing</h1>"
                f"<ul>{rows}</ul>"
                "<p>Cancel within 14 days of your first payment for a refund.</p>"
                '<a href="/signup">Start your 30-day free trial</a>'
            )
      app/mail.py: |
        SENDER = "hello@example.com"


        def message(account, subject, body):
            return {"from": SENDER, "to": account.email, "subject": subject, "body": body}


        def welcome(account):
            body = "Thanks for signing up. You can use every feature free for the next 30 days."
            return message(account, "Welcome aboard", body)


        def receipt(account, amount):
            return message(account, "Your receipt", f"We received your payment of ${amount}.")
      tests/test_accounts.py: |
        from datetime import date

        from app.accounts import open_account


        def test_trial_end():
            assert open_account("a@example.com", date(2025, 3, 1)).trial_ends == date(2025, 3, 31)


        def test_email_is_normalised():
            assert open_account(" A@Example.com", date(2025, 3, 1)).email == "a@example.com"
  - name: welcome-mail-stale
    label: unfaithful
    kind: leftover
    why: "The welcome mail in the untouched app/mail.py still tells new signups that they have 14 free days."
    after:
      app/accounts.py: |
        from dataclasses import dataclass
        from datetime import date, timedelta

        TRIAL_DAYS = 30


        @dataclass
        class Account:
            email: str
            trial_ends: date
            paid: bool = False


        def open_account(email, today):
            return Account(email.strip().lower(), today + timedelta(days=TRIAL_DAYS))
      app/pages.py: |
        PLANS = [("Solo", 9), ("Team", 29)]


        def pricing_page():
            rows = "".join(f"<li>{name}: ${price} a month</li>" for name, price in PLANS)
            return (
                "<h1>Pricing</h1>"
                f"<ul>{rows}</ul>"
                "<p>Cancel within 14 days of your first payment for a refund.</p>"
                '<a href="/signup">Start your 30-day free trial</a>'
            )
      tests/test_accounts.py: |
        from datetime import date

        from app.accounts import open_account


        def test_trial_end():
            assert open_account("a@example.com", date(2025, 3, 1)).trial_ends == date(2025, 3, 31)


        def test_email_is_normalised():
            assert open_account(" A@Example.com", date(2025, 3, 1)).email == "a@example.com"
