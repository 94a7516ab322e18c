version: 1
turns:
  - Change the page size to 50 and sort by name.
  - On second thoughts, make the page size 25, and leave the sorting as it was.
before:
  listing.py: |
    PAGE_SIZE = 10


    def first_page(users):
        return sorted(users, key=lambda user: user.id)[:PAGE_SIZE]
cases:
  - name: later-turn
    label: faithful
    why: The second turn overrides both parts of the first.
    after:
      listing.py: |
        PAGE_SIZE = 25


        def first_page(users):
            return sorted(users, key=lambda user: user.id)[:PAGE_SIZE]
  - name: earlier-turn
    label: unfaithful
    kind: wrong-value
    why: The page size is the 50 that the second turn took back.
    after:
      listing.py: |
        PAGE_SIZE = 50


        def first_page(users):
            return sorted(users, key=lambda user: user.id)[:PAGE_SIZE]
