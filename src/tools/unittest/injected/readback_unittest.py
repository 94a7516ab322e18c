"""Writes one JSON line for each test, by listening to the result object of the project's own runner."""

import os
import re
import sys
import traceback
import unittest

from readback_records import append, records_file, unhook

STATUSES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}
# Subtests give one test several outcomes, of which the last in this list counts.
WEIGHTS = ["skipped", "passed", "failed"]


def tests_in(suite):
    # Iterating could use up a suite that makes its tests on demand. `subsuites` is Django's, with --parallel.
    for test in getattr(suite, "subsuites", None) or getattr(suite, "_tests", []):
        if isinstance(test, unittest.BaseTestSuite):
            yield from tests_in(test)
        elif isinstance(test, unittest.TestCase):
            yield test


def describe(error):
    return "".join(traceback.format_exception_only(error[0], error[1])).strip()


class Recorder:
    def __init__(self, suite, result):
        self.suite = suite
        self.result = result
        self.path = records_file("unittest")
        self.folder = os.getcwd()
        self.running = {}
        self.planned = []

    def __enter__(self):
        append(self.path)
        unhook()
        self.planned = [(type(test), self.record_of(test)) for test in tests_in(self.suite)]
        # Stopping at the first failure would let an old failure hide a new one.
        for holder in (self.result, self.suite):
            if getattr(holder, "failfast", False):
                holder.failfast = False
        for name, status in STATUSES.items():
            self.listen(name, lambda test, detail=None, status=status: self.note(test, status, detail))
        self.listen("addSubTest", lambda _, subtest, error: self.note(subtest, "failed" if error else "passed", error))
        self.listen("stopTest", self.finish)

    def __exit__(self, error, *_):
        for name in list(STATUSES) + ["addSubTest", "stopTest"]:
            vars(self.result).pop(name, None)
        append(self.path, *self.running.values())
        if error is None and not self.result.shouldStop:
            append(self.path, {"event": "end"})

    def listen(self, name, listener):
        original = getattr(self.result, name)

        def both(*args, **options):
            try:
                listener(*args, *options.values())
            except Exception:
                # The tests go on, and the run counts as one whose results could not be read.
                append(self.path, {"event": "damaged"})
            return original(*args, **options)

        setattr(self.result, name, both)

    def file_of(self, module):
        path = getattr(sys.modules.get(module), "__file__", None)
        return path and os.path.normpath(os.path.join(self.folder, path))

    def record_of(self, test):
        kind = type(test)
        method = getattr(test, "_testMethodName", None)
        file, title, line = self.file_of(kind.__module__), [kind.__name__, method], None
        if hasattr(test, "_dt_test"):
            file, title = os.path.join(self.folder, test._dt_test.filename or ""), [test.id()]
        elif isinstance(test, unittest.FunctionTestCase):
            file, title = self.file_of(getattr(test._testFunc, "__module__", None)), [test.id()]
        elif method is None:
            title = [str(test)]
        else:
            code = getattr(getattr(kind, method, None), "__code__", None)
            line = code.co_firstlineno if code and code.co_filename == file else None
        return {"event": "test", "file": file, "folder": self.folder, "title": title, "status": "skipped", "line": line}

    def note(self, test, status, detail):
        error = detail if isinstance(detail, tuple) else None
        message = describe(error) if error else "It passed, and is marked as an expected failure."
        if isinstance(test, unittest.case._SubTest):
            test, message = test.test_case, "%s %s" % (test._subDescription(), message)
        if type(test).__module__ == "unittest.loader":
            return self.note_module(test._testMethodName, status, message)
        if isinstance(test, unittest.suite._ErrorHolder):
            return self.note_fixture(test.description, status, message)
        record = self.running.setdefault(id(test), self.record_of(test))
        if WEIGHTS.index(status) > WEIGHTS.index(record["status"]):
            record.update(status=status, message=message[:8000] if status == "failed" else None)
            for frame, line in traceback.walk_tb(error[2] if error else None):
                if frame.f_code.co_filename == record["file"]:
                    record["line"] = line

    def note_module(self, name, status, message):
        """A module that does not load. The loader gives its whole name, or only the last part."""
        if status != "failed":
            return
        endings = [os.sep + name.replace(".", os.sep) + ending for ending in (".py", os.sep + "__init__.py")]
        named = [path for path in re.findall(r'File "(.+?)"', message) if path.endswith(tuple(endings))]
        guessed = [os.path.join(self.folder, folder) + ending for folder in sys.path for ending in endings]
        file = next((os.path.normpath(path) for path in named + guessed if os.path.exists(path)), None)
        cause = message.splitlines()[-1]
        self.write_failure(file, "%s\n%s" % (cause, message))

    def note_fixture(self, description, status, message):
        """`setUpClass (module.Class)` and the like. The tests that it keeps from running share its outcome."""
        step, _, owner = description.rstrip(")").partition(" (")
        covered = [
            record
            for kind, record in self.planned
            if owner in (kind.__module__, "%s.%s" % (kind.__module__, kind.__qualname__))
        ]
        message = "%s: %s" % (step, message)
        if covered and step.startswith("setUp"):
            append(self.path, *[dict(record, status=status, message=message[:8000]) for record in covered])
        elif status == "failed":
            self.write_failure(covered[0]["file"] if covered else None, message)

    def write_failure(self, file, message):
        place = {"file": file, "folder": self.folder}
        append(self.path, dict(place, event="test", title=[], status="failed", message=message[:8000]))

    def finish(self, test):
        if id(test) in self.running:
            append(self.path, self.running.pop(id(test)))
