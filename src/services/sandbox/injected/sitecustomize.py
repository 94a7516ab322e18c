"""Makes editable installs lead to Readback's copy, and reports project code that came from anywhere else."""

import atexit
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "places"), encoding="utf-8", errors="surrogateescape") as places:
    COPY, FOLDER, *CHECKOUTS = places.read().split("\0")


def inside(path, folder):
    return (path + os.sep).startswith(folder + os.sep)


def is_installed(path):
    return "site-packages" in path or "dist-packages" in path or inside(path, sys.prefix + "/lib") or inside(path, sys.base_prefix + "/lib")


def repoint(path):
    if not inside(path, COPY) and not is_installed(path):
        for checkout in CHECKOUTS:
            if inside(path, checkout):
                return COPY + path[len(checkout) :]
    return path


def report_outside_code():
    main = getattr(sys.modules.get("__main__"), "__file__", None) or ""
    runs_project = "pytest" in sys.modules or "unittest" in sys.modules or not is_installed(main)
    for name, module in list(sys.modules.items()) if runs_project else []:
        path = vars(module).get("__file__") if type(module) is type(sys) else None
        if not isinstance(path, str) or not os.path.isabs(path):
            continue
        homes = [os.path.join(COPY, FOLDER, source, name, "__init__.py") for source in ("src", "")]
        is_twin = ("-packages" in path or not is_installed(path)) and "." not in name and any(map(os.path.exists, homes))
        if repoint(path) != path or (is_twin and ("-packages" in path or not inside(path, COPY))):
            with open(os.path.join(HERE, "outside"), "w", encoding="utf-8") as report:
                report.write(path)
            return


def run_the_usual_sitecustomize():
    from importlib.machinery import PathFinder

    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != HERE])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


sys.path[:] = [repoint(path) for path in sys.path]
# Setuptools lists an editable install's packages in a finder module rather than on the path.
for finder in [module for name, module in sys.modules.items() if name.startswith("__editable__")]:
    mapping = getattr(finder, "MAPPING", {})
    mapping.update({name: repoint(path) for name, path in mapping.items()})
atexit.register(report_outside_code)
run_the_usual_sitecustomize()
