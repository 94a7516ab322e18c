"""Notes which of the project's functions and files each test uses. marks.ts describes what is written."""

import multiprocessing.process
import os
import re
import sys
from stat import S_ISREG

import pytest
from readback_records import HOOKS, append

STARTS_PROCESS = {"subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn"}
LISTS = {"os.listdir", "os.scandir"}
EVENTS = STARTS_PROCESS | LISTS | {"open", "sqlite3.connect", "socket.connect"}
# What the standard library starts to learn about the machine.
ASKS_THE_MACHINE = re.compile(r"/(platform|uuid|ctypes/util)\.py$")
FINDS_CODE = re.compile(r"^<frozen importlib|/_pytest/(assertion/rewrite|pathlib|config/\w+)\.py$|/coverage/|/importlib/metadata/")
ACTS_FOR_OTHERS = re.compile(r"/readback_reach\.py$|^<frozen os>$|/python[\d.]+t?/(pathlib|glob|os|configparser)[/.]")
INSTALLED = re.compile(r"/(site|dist)-packages(/|$)|/__pycache__/")
_stat, _realpath = os.stat, os.path.realpath


def callers(limit):
    frame = sys._getframe(2)
    while frame and limit:
        yield frame.f_code.co_filename
        frame, limit = frame.f_back, limit - 1


class ReachRecorder:
    """As a context, it makes all that happens inside count for every test."""

    def __init__(self, root):
        self.root = root + "/"
        self.started = _stat(os.path.join(HOOKS, "record-reach")).st_mtime
        self.file = os.path.join(HOOKS, "reach", "python.%d" % os.getpid())
        self.places = {}
        self.unwritten = []
        self.own = {}
        self.traced = set()
        # The places of the marks since the last `take`. Traced functions add theirs.
        self.reached = {}
        self.outer = []
        self.shared = set()
        self.by_fixture = {}
        self.ended_shared_fixture = False

    def start(self):
        from readback_tracing import trace_imports

        trace_imports(self)
        sys.addaudithook(self.audit)
        start_process = multiprocessing.process.BaseProcess.start

        def start(process):
            self.note("opaque", "start processes or threads")
            return start_process(process)

        multiprocessing.process.BaseProcess.start = start

    def place_of(self, kind, path, name=""):
        mark = "%s\t%s\t%s" % (kind, path, name)
        if mark not in self.places:
            self.places[mark] = len(self.places)
            self.unwritten.append(mark)
        return self.places[mark]

    def place_of_function(self, path, name):
        return self.place_of("ran", path, re.sub(r"^_+|\d+$", "", name))

    def note(self, kind, path):
        self.reached[self.place_of(kind, path)] = 1

    def own_path(self, given):
        """The real path, if it is one of the project's own."""
        path = os.path.abspath(os.fsdecode(given))
        if path not in self.own:
            real = path if INSTALLED.search(path) else _realpath(path)
            self.own[path] = real if (real + "/").startswith(self.root) and not INSTALLED.search(real) else None
        return self.own[path]

    def use(self, kind, path):
        try:
            stats = _stat(path)
        except OSError:
            return self.note("listed", path)
        is_built = S_ISREG(stats.st_mode) and stats.st_mtime > self.started
        self.note(*(("opaque", "use files that the command writes") if is_built else (kind, path)))

    def audit(self, event, args):
        if event not in EVENTS:
            return
        try:
            self.observe(event, args)
        except Exception:
            self.note("opaque", "could not be recorded")

    def observe(self, event, args):
        if event == "socket.connect":
            return self.note("opaque", "talk to other processes")
        if event in STARTS_PROCESS:
            if not any(ASKS_THE_MACHINE.search(file) for file in callers(8)):
                self.note("opaque", "start processes or threads")
            return
        given = "." if args[0] is None else args[0]
        if isinstance(given, int) or given in ("", ":memory:") or (event == "open" and args[2] & os.O_WRONLY):
            return
        path = self.own_path(given)
        if path and not FINDS_CODE.search(next((file for file in callers(24) if not ACTS_FOR_OTHERS.search(file)), "")):
            self.note("listed", path) if event in LISTS else self.use("read", path)

    def take(self):
        taken = set(self.reached.copy())
        for place in taken:
            self.reached.pop(place, None)
        return taken

    def __enter__(self):
        self.outer.append(self.take())

    def __exit__(self, *_error):
        self.shared |= self.leave()

    def leave(self):
        inner = self.take()
        self.reached.update(dict.fromkeys(inner | self.outer.pop(), 1))
        return inner

    def write(self, unit, reached):
        marks, self.unwritten = self.unwritten, []
        append(self.file, {"marks": marks, "unit": unit, "reached": list(reached)})

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef):
        if fixturedef.scope == "function":
            yield
            return
        self.__enter__()
        yield
        self.by_fixture.setdefault(fixturedef.argname, set()).update(self.leave())

    def pytest_fixture_post_finalizer(self, fixturedef):
        self.ended_shared_fixture |= fixturedef.scope != "function"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_teardown(self, item):
        request = getattr(item, "_request", None) or item
        for name in getattr(request, "fixturenames", ()):
            self.reached.update(dict.fromkeys(self.by_fixture.get(name, ()), 1))
        self.ended_shared_fixture = False
        self.__enter__()
        yield
        inner = self.leave()
        # A shared fixture ends with the last test of its scope, which need not use it.
        if self.ended_shared_fixture:
            self.shared |= inner

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item):
        self.shared |= self.take()
        yield
        # A generator or a thread may still be inside a shared part.
        self.write(getattr(item, "readback_unit", None), self.take().union(*self.outer))

    def pytest_unconfigure(self):
        # pytest loads test modules itself, and others were loaded before this plugin.
        for module in list(sys.modules.values()):
            # Asking a lazy module would load it, and cffi's libraries only claim to be modules.
            is_module = issubclass(type(module), type(sys))
            file = object.__getattribute__(module, "__dict__").get("__file__") if is_module else None
            path = isinstance(file, str) and self.own_path(file)
            if path and path not in self.traced:
                self.use("any", path)
        self.write(None, self.shared | self.take())
