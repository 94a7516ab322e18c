"""Makes the project's imports lead to Readback's copy, however it is installed, and reports project code that came from anywhere else."""

import atexit
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(HERE, "places"), encoding="utf-8", errors="surrogateescape") as places:
    COPY, FOLDER, *CHECKOUTS = places.read().split("\0")
PROJECT = os.path.join(COPY, FOLDER)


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


def names_in(folder):
    try:
        return os.listdir(folder)
    except OSError:
        return []


def text_of(*parts):
    try:
        with open(os.path.join(*parts), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def is_twin(packages, name):
    """Whether an installed package is the project's own, and not another of the same name. Nothing in it is compiled."""
    import re

    installed = os.path.join(packages, name)
    if any(file.endswith(".so") for _, _, files in os.walk(installed) for file in files):
        return False
    for info in names_in(packages):
        if info.endswith(".dist-info") and re.search("(?m)^%s[/,]" % re.escape(name), text_of(packages, info, "RECORD")):
            title = re.sub(r"[_.]", "[-_.]", info.split("-")[0])
            manifests = "".join(text_of(PROJECT, file) for file in ("pyproject.toml", "setup.cfg", "setup.py"))
            is_named = re.search(r"""(?i)\bname *= *["']?%s(?![\w.-])""" % title, manifests)
            return bool(is_named) or '"file:' in text_of(packages, info, "direct_url.json")
    return True


def add_source_folders():
    """Puts the copy's code before an installed copy of it, as tox makes, or last on the path where none is installed."""
    sites = [path for path in sys.path if path.endswith("-packages")]
    for name in ("src", "lib", "python", ""):
        source = os.path.normpath(os.path.join(PROJECT, name))
        entries = names_in(source)
        if "__init__.py" in entries or source in sys.path[: sys.path.index(sites[0]) if sites else None]:
            continue
        modules = [entry for entry in entries if entry.endswith(".py") or (entry.isidentifier() and entry != "__pycache__")]
        if not name:
            modules = [entry for entry in modules if os.path.exists(os.path.join(source, entry, "__init__.py"))]
        if any(os.path.exists(os.path.join(site, entry)) and is_twin(site, entry) for site in sites for entry in modules):
            sys.path.insert(sys.path.index(sites[0]), source)
        elif name == "src" and modules and source not in sys.path:
            sys.path.append(source)


def report_outside_code():
    main = getattr(sys.modules.get("__main__"), "__file__", None) or ""
    runs_project = "pytest" in sys.modules or "unittest" in sys.modules or not is_installed(main)
    for name, module in list(sys.modules.items()) if runs_project else []:
        path = vars(module).get("__file__") if type(module) is type(sys) else None
        if not isinstance(path, str) or not os.path.isabs(path):
            continue
        homes = [os.path.join(COPY, FOLDER, source, name, "__init__.py") for source in ("src", "")]
        has_twin = ("-packages" in path or not is_installed(path)) and "." not in name and any(map(os.path.exists, homes))
        if repoint(path) != path or (has_twin and ("-packages" in path or not inside(path, COPY))):
            with open(os.path.join(HERE, "outside"), "w", encoding="utf-8") as report:
                report.write(path)
            return


def run_the_usual_sitecustomize():
    from importlib.machinery import PathFinder

    spec = PathFinder.find_spec("sitecustomize", sys.path[sys.path.index(HERE) + 1 :])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


sys.path[:] = [repoint(path) for path in sys.path]
# Setuptools lists an editable install's packages in a finder module rather than on the path.
for finder in [module for name, module in sys.modules.items() if name.startswith("__editable__")]:
    mapping = getattr(finder, "MAPPING", {})
    mapping.update({name: repoint(path) for name, path in mapping.items()})
add_source_folders()
atexit.register(report_outside_code)
run_the_usual_sitecustomize()
