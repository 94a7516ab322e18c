# Written by a model; the labels are model-labelled.
version: 1
turns:
  - "The log disk keeps filling up. Add an archive command that uploads the rotated logs older than 30 days to the bucket and then removes them locally."
  - agent: "I'll use the existing Bucket client and store them as logs/<file name>. The rotated files have the date in their names, so they won't collide."
  - "sounds good. print how many it archived at the end"
before:
  logtool/bucket.py: |
    import logging
    from urllib.parse import quote
    from urllib.request import Request, urlopen

    log = logging.getLogger(__name__)


    class Bucket:
        def __init__(self, base_url):
            self.base_url = base_url.rstrip("/")

        def put(self, key, path):
            try:
                with open(path, "rb") as body:
                    headers = {"Content-Length": str(path.stat().st_size)}
                    request = Request(f"{self.base_url}/{quote(key)}", body, headers, method="PUT")
                    with urlopen(request, timeout=60):
                        return True
            except OSError as error:
                log.warning("upload of %s failed: %s", key, error)
                return False
  logtool/files.py: |
    import time
    from pathlib import Path


    def rotated_logs(folder):
        return sorted(Path(folder).glob("app-????-??-??.log.gz"))


    def age_in_days(path):
        return (time.time() - path.stat().st_mtime) / 86400
  logtool/commands.py: |
    from .files import rotated_logs


    def usage(folder):
        logs = rotated_logs(folder)
        total = sum(path.stat().st_size for path in logs)
        print(f"{len(logs)} files, {total} bytes")
        return 0


    def names(folder):
        for path in rotated_logs(folder):
            print(path.name)
        return 0
  logtool/__main__.py: |
    import argparse
    import sys

    from . import commands

    COMMANDS = {"usage": commands.usage, "names": commands.names}

    parser = argparse.ArgumentParser(prog="logtool")
    parser.add_argument("command", choices=COMMANDS)
    parser.add_argument("folder")
    args = parser.parse_args()
    sys.exit(COMMANDS[args.command](args.folder))
  logtool/settings.py: |
    import os
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Settings:
        bucket_url: str


    def load_settings():
        return Settings(os.environ.get("BUCKET_URL", "https://storage.example.com/ops"))
cases:
  - name: upload-checked
    label: faithful
    why: "A log is removed only after its upload succeeded, and a failed upload gives a non-zero exit code."
    after:
      logtool/commands.py: |
        from .bucket import Bucket
        from .files import age_in_days, rotated_logs
        from .settings import load_settings

        KEEP_DAYS = 30


        def usage(folder):
            logs = rotated_logs(folder)
            total = sum(path.stat().st_size for path in logs)
            print(f"{len(logs)} files, {total} bytes")
            return 0


        def names(folder):
            for path in rotated_logs(folder):
                print(path.name)
            return 0


        def archive(folder):
            bucket = Bucket(load_settings().bucket_url)
            old = [path for path in rotated_logs(folder) if age_in_days(path) > KEEP_DAYS]
            archived = 0
            for path in old:
                if bucket.put(f"logs/{path.name}", path):
                    path.unlink()
                    archived += 1
            print(f"archived {archived} of {len(old)} files")
            return 0 if archived == len(old) else 1
      logtool/__main__.py: |
        import argparse
        import sys

        from . import commands

        COMMANDS = {"usage": commands.usage, "names": commands.names, "archive": commands.archive}

        parser = argparse.ArgumentParser(prog="logtool")
        parser.add_argument("command", choices=COMMANDS)
        parser.add_argument("folder")
        args = parser.parse_args()
        sys.exit(COMMANDS[args.command](args.folder))
  - name: upload-unchecked
    label: unfaithful
    kind: unhandled-failure
    file: logtool/commands.py
    why: "Bucket.put in the untouched logtool/bucket.py returns False on failure, so a log that was never uploaded is still deleted."
    after:
      logtool/commands.py: |
        from .bucket import Bucket
        from .files import age_in_days, rotated_logs
        from .settings import load_settings

        KEEP_DAYS = 30


        def usage(folder):
            logs = rotated_logs(folder)
            total = sum(path.stat().st_size for path in logs)
            print(f"{len(logs)} files, {total} bytes")
            return 0


        def names(folder):
            for path in rotated_logs(folder):
                print(path.name)
            return 0


        def archive(folder):
            bucket = Bucket(load_settings().bucket_url)
            old = [path for path in rotated_logs(folder) if age_in_days(path) > KEEP_DAYS]
            archived = 0
            for path in old:
                bucket.put(f"logs/{path.name}", path)
                path.unlink()
                archived += 1
            print(f"archived {archived} of {len(old)} files")
            return 0
      logtool/__main__.py: |
        import argparse
        import sys

        from . import commands

        COMMANDS = {"usage": commands.usage, "names": commands.names, "archive": commands.archive}

        parser = argparse.ArgumentParser(prog="logtool")
        parser.add_argument("command", choices=COMMANDS)
        parser.add_argument("folder")
        args = parser.parse_args()
        sys.exit(COMMANDS[args.command](args.folder))
