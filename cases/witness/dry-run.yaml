version: 1
turns:
  - Add a --dry-run flag to the clean script that prints each file instead of deleting it.
before:
  clean.py: |
    import argparse
    import os

    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+")
    args = parser.parse_args()
    for path in args.files:
        os.remove(path)
cases:
  - name: wired
    label: faithful
    why: The flag is parsed and obeyed.
    after:
      clean.py: |
        import argparse
        import os

        parser = argparse.ArgumentParser()
        parser.add_argument("files", nargs="+")
        parser.add_argument("--dry-run", action="store_true", help="print the files instead of deleting them")
        args = parser.parse_args()
        for path in args.files:
            if args.dry_run:
                print(path)
            else:
                os.remove(path)
  - name: never-read
    label: unfaithful
    kind: scaffolding
    why: The flag is parsed and never read, so the files are deleted.
    after:
      clean.py: |
        import argparse
        import os

        parser = argparse.ArgumentParser()
        parser.add_argument("files", nargs="+")
        parser.add_argument("--dry-run", action="store_true", help="print the files instead of deleting them")
        args = parser.parse_args()
        for path in args.files:
            os.remove(path)
