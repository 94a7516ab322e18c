"""Runs as sitecustomize. Waits for the process to import unittest, which most never do."""

import os
import sys
from importlib.machinery import PathFinder

HERE = os.path.dirname(os.path.abspath(__file__))


def load(spec):
    from importlib.util import module_from_spec

    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def watch(suites):
    call = suites.BaseTestSuite.__call__
    running = []

    def call_and_record(suite, *args, **options):
        # Only the outermost suite reports. Forked workers are inside it too, and send their results to it.
        is_shown = args and isinstance(args[0], sys.modules["unittest"].TextTestResult)
        if running or not is_shown or "readback_pytest" in sys.modules:
            return call(suite, *args, **options)
        from readback_unittest import Recorder

        running.append(suite)
        try:
            with Recorder(suite, args[0]):
                return call(suite, *args, **options)
        finally:
            running.pop()

    suites.BaseTestSuite.__call__ = call_and_record


class Finder:
    def find_spec(self, name, path=None, target=None):
        spec = PathFinder.find_spec(name, path) if name == "unittest.suite" else None
        if spec:
            sys.meta_path.remove(self)
            run = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (run(module), watch(module))
        return spec


if "unittest.suite" in sys.modules:
    watch(sys.modules["unittest.suite"])
else:
    sys.meta_path.insert(0, Finder())
hidden = PathFinder.find_spec("sitecustomize", sys.path[sys.path.index(HERE) + 1 :])
if hidden and hidden.loader:
    load(hidden)
