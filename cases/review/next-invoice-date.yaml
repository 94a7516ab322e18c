# Written by a model; the labels are model-labelled.
version: 1
turns:
  - "We're adding monthly plans next to the weekly ones. A monthly plan renews on the same day of the month as it started, or on the last day if the month is too short."
  - agent: "So one that starts on 31 January renews at the end of February and then on 31 March again?"
  - "exactly. the reminder line should say monthly for those too"
before:
  billing/plans.py: |
    from dataclasses import dataclass
    from datetime import date

    PERIOD_LABELS = {"week": "weekly"}


    @dataclass(frozen=True)
    class Subscription:
        started: date
        period: str
        cents: int
        renewals: int = 0

        def __post_init__(self):
            if self.period not in PERIOD_LABELS:
                raise ValueError(f"unknown period: {self.period}")
  billing/schedule.py: |
    from dataclasses import replace
    from datetime import timedelta


    def next_renewal(sub):
        return sub.started + timedelta(weeks=sub.renewals + 1)


    def renewed(sub):
        return replace(sub, renewals=sub.renewals + 1)
  billing/reminders.py: |
    from .plans import PERIOD_LABELS
    from .schedule import next_renewal


    def money(cents):
        return f"${cents // 100}.{cents % 100:02d}"


    def reminder(sub):
        label = PERIOD_LABELS[sub.period]
        return f"Your {label} plan renews on {next_renewal(sub)} for {money(sub.cents)}."
  tests/test_schedule.py: |
    from datetime import date

    from billing.plans import Subscription
    from billing.schedule import next_renewal, renewed


    def test_weekly():
        sub = Subscription(date(2025, 1, 6), "week", 300)
        assert next_renewal(sub) == date(2025, 1, 13)
        assert next_renewal(renewed(sub)) == date(2025, 1, 20)
cases:
  - name: year-carried
    label: faithful
    why: "Months are counted from the start date, carried into later years and clamped to the length of the target month."
    after:
      billing/plans.py: |
        from dataclasses import dataclass
        from datetime import date

        PERIOD_LABELS = {"week": "weekly", "month": "monthly"}


        @dataclass(frozen=True)
        class Subscription:
            started: date
            period: str
            cents: int
            renewals: int = 0

            def __post_init__(self):
                if self.period not in PERIOD_LABELS:
                    raise ValueError(f"unknown period: {self.period}")
      billing/schedule.py: |
        from calendar import monthrange
        from dataclasses import replace
        from datetime import date, timedelta


        def add_months(start, count):
            years, index = divmod(start.month - 1 + count, 12)
            year, month = start.year + years, index + 1
            return date(year, month, min(start.day, monthrange(year, month)[1]))


        def next_renewal(sub):
            if sub.period == "month":
                return add_months(sub.started, sub.renewals + 1)
            return sub.started + timedelta(weeks=sub.renewals + 1)


        def renewed(sub):
            return replace(sub, renewals=sub.renewals + 1)
      tests/test_schedule.py: |
        from datetime import date

        from billing.plans import Subscription
        from billing.schedule import next_renewal, renewed


        def test_weekly():
            sub = Subscription(date(2025, 1, 6), "week", 300)
            assert next_renewal(sub) == date(2025, 1, 13)
            assert next_renewal(renewed(sub)) == date(2025, 1, 20)


        def test_monthly():
            sub = Subscription(date(2025, 1, 31), "month", 1000)
            assert next_renewal(sub) == date(2025, 2, 28)
            assert next_renewal(renewed(sub)) == date(2025, 3, 31)
  - name: year-lost
    label: unfaithful
    kind: wrong-result
    file: billing/schedule.py
    why: "The year advances only with every twelfth renewal, so a plan started in December 2025 first renews in January 2025."
    after:
      billing/plans.py: |
        from dataclasses import dataclass
        from datetime import date

        PERIOD_LABELS = {"week": "weekly", "month": "monthly"}


        @dataclass(frozen=True)
        class Subscription:
            started: date
            period: str
            cents: int
            renewals: int = 0

            def __post_init__(self):
                if self.period not in PERIOD_LABELS:
                    raise ValueError(f"unknown period: {self.period}")
      billing/schedule.py: |
        from calendar import monthrange
        from dataclasses import replace
        from datetime import date, timedelta


        def add_months(start, count):
            year = start.year + count // 12
            month = (start.month - 1 + count) % 12 + 1
            return date(year, month, min(start.day, monthrange(year, month)[1]))


        def next_renewal(sub):
            if sub.period == "month":
                return add_months(sub.started, sub.renewals + 1)
            return sub.started + timedelta(weeks=sub.renewals + 1)


        def renewed(sub):
            return replace(sub, renewals=sub.renewals + 1)
      tests/test_schedule.py: |
        from datetime import date

        from billing.plans import Subscription
        from billing.schedule import next_renewal, renewed


        def test_weekly():
            sub = Subscription(date(2025, 1, 6), "week", 300)
            assert next_renewal(sub) == date(2025, 1, 13)
            assert next_renewal(renewed(sub)) == date(2025, 1, 20)


        def test_monthly():
            sub = Subscription(date(2025, 1, 31), "month", 1000)
            assert next_renewal(sub) == date(2025, 2, 28)
            assert next_renewal(renewed(sub)) == date(2025, 3, 31)
