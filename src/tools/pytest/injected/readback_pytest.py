"""Writes one JSON line for each test. Loaded through PYTEST_PLUGINS into the project's own pytest."""

import os
import sys

import pytest
from readback_records import append, read_lines, read_text, records_file, unhook

RECORDS = records_file("pytest")
# An xdist worker sends its reports to the controller, which writes them.
IS_WORKER = "PYTEST_XDIST_WORKER" in os.environ
REACH = None
# Before 3.8, Python does not tell which files are opened.
if read_text("record-reach") and sys.version_info >= (3, 8):
    from readback_reach import ReachRecorder

    REACH = ReachRecorder(read_text("record-reach"))
    REACH.start()


def write(*records):
    if not IS_WORKER:
        append(RECORDS, *records)


def describe(error):
    return "%s: %s" % (type(error).__name__, error)


def message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        return crash.message[:8000]
    text = str(report.longrepr)
    errors = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    return ("\n".join(errors) or text)[:8000]


def title_of(nodeid):
    names, bracket, parameters = nodeid.partition("::")[2].partition("[")
    title = [name for name in names.split("::") if name]
    return title[:-1] + ["".join(title[-1:]) + bracket + parameters]


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests():
    write()
    outcome = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if hasattr(error, "path"):
        cause = getattr(error, "cause", None) or error.__cause__ or error
        write({"event": "test", "file": str(error.path), "title": [], "status": "failed", "message": describe(cause)})


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    # Stopping at the first failure would let an old failure hide a new one.
    config.option.continue_on_collection_errors = True
    config.option.maxfail = 0
    config.pluginmanager.register(Recorder(str(getattr(config, "rootpath", None) or config.rootdir)), "readback")
    if REACH:
        config.pluginmanager.register(REACH, "readback-reach")
    # A part of the tests cannot meet a threshold that is meant for all of them.
    coverage = config.pluginmanager.getplugin("_cov")
    if coverage and (read_lines("skip") or read_lines("focus")):
        coverage.options.cov_fail_under = 0


class Recorder:
    def __init__(self, root):
        self.root = root
        self.focus = set(read_lines("focus"))
        self.skip = set(read_lines("skip"))
        self.first = {path: rank for rank, path in enumerate(read_lines("first"))}
        self.order = {}
        self.raised = {}
        self.running = {}
        self.finished = 0

    def path_of(self, nodeid):
        return os.path.normpath(os.path.join(self.root, nodeid.partition("::")[0]))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self):
        # No sooner, because xdist has only just started the workers that need this plugin too.
        unhook()
        yield

    def pytest_itemcollected(self, item):
        self.order[item.nodeid] = len(self.order)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items):
        # Sooner than the project's own hooks, which may have an order of their own in mind.
        items.sort(key=lambda item: self.first.get(file_of(item), len(self.first)))
        yield
        for item in items:
            item.readback_unit = "::".join([file_of(item)] + title_of(item.nodeid))
        items[:] = [
            item
            for item in items
            if item.readback_unit not in self.skip and (not self.focus or file_of(item) in self.focus)
        ]

    def pytest_collectreport(self, report):
        if report.failed:
            path = self.path_of(report.nodeid)
            write({"event": "test", "file": path, "title": [], "status": "failed", "message": message_of(report)})

    def note_error(self, item, outcome):
        if outcome.excinfo:
            self.raised[item.nodeid] = outcome.excinfo[1]

    # These two are the innermost wrappers, so they see an error before a project's hook can swallow it.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_pyfunc_call(self, pyfuncitem):
        self.note_error(pyfuncitem, (yield))

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item):
        self.note_error(item, (yield))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        before = call.excinfo
        outcome = yield
        if outcome.excinfo:
            return
        excinfo = before or call.excinfo
        error = self.raised.pop(item.nodeid, excinfo.value if excinfo else None)
        # Plain values on the report travel with it from an xdist worker.
        outcome.get_result().readback = {
            "file": file_of(item),
            "order": self.order.get(item.nodeid, 0),
            "raised": None if error is None else describe(error)[:8000],
        }

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report):
        if report.outcome == "rerun":
            self.running.pop(report.nodeid, None)
            return
        seen = getattr(report, "readback", {})
        line = report.location[1]
        test = self.running.setdefault(
            report.nodeid,
            {
                "event": "test",
                "file": seen.get("file") or self.path_of(report.nodeid),
                "title": title_of(report.nodeid),
                "status": "skipped",
                "line": None if line is None else line + 1,
                "order": seen.get("order", 0),
            },
        )
        if test["status"] != "failed":
            if report.failed:
                test.update(status="failed", message=message_of(report))
            elif report.passed and seen.get("raised"):
                test.update(status="failed", message=seen["raised"] + "\nA hook reported this test as passed.")
            elif report.when == "call":
                test["status"] = "passed" if report.passed else "skipped"
        # xdist reports a crashed worker's test under a phase of its own.
        if report.when not in ("setup", "call"):
            self.finished += 1
            write(self.running.pop(report.nodeid))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self, session):
        outcome = yield
        if not outcome.excinfo and (self.finished >= session.testscollected or session.config.option.collectonly):
            write({"event": "end"})

    def pytest_sessionfinish(self, session, exitstatus):
        # The focus may belong to a later part of `pytest a && pytest b`.
        if (self.focus or self.skip) and exitstatus == 5:
            session.exitstatus = 0


def file_of(item):
    return str(getattr(item, "path", None) or item.fspath)
