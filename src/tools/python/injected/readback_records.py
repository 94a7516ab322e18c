"""What the hooks for pytest and unittest share."""

import json
import os
import time

HOOKS = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# Bound now, because tests replace these while they run.
_open, _dumps = open, json.dumps


def read_text(name):
    path = os.path.join(HOOKS, name)
    if not os.path.exists(path):
        return ""
    with _open(path, encoding="utf-8") as file:
        return file.read()


def read_lines(name):
    return read_text(name).split("\n")[:-1]


def records_file(runner):
    return os.path.join(HOOKS, "records", "%s.%d.%d" % (runner, time.time() * 1000, os.getpid()))


def append(path, *records):
    with _open(path, "a", encoding="utf-8") as file:
        for record in records:
            file.write(_dumps({key: value for key, value in record.items() if value is not None}) + "\n")


def unhook():
    """Takes every runner's hook out of the environment, so that runners which the tests start do not report."""
    for line in read_lines("added"):
        variable, added = line.split("=", 1)
        separator = added[0]
        if variable in os.environ:
            rest = (separator + os.environ[variable] + separator).replace(added + separator, separator, 1)
            if rest == separator:
                del os.environ[variable]
            else:
                os.environ[variable] = rest[1:-1]
