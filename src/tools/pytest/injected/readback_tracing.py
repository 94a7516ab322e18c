"""Makes each function of the project's own modules say when it runs.

One statement is added to it as its module is imported. That costs far less than a profiler, and leaves the tracing hooks
to coverage tools and debuggers.
"""

import ast
import builtins
import re
from importlib.machinery import SourceFileLoader

# These compile a function's own code, or send it elsewhere.
READS_CODE = re.compile(rb"\b(numba|triton|taichi|cython|torch\.(jit|compile|fx)|warp|pony|dis)\b")
KEEPS_RESULTS = re.compile("cache|memo|lazy|once", re.I)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
CONTAINERS = (ast.stmt, ast.excepthandler, getattr(ast, "match_case", ast.stmt))
FILLS = ("setdefault", "append", "add", "update")


def names_in(node):
    return [getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node)]


def outlives_its_call(function, module_names):
    """Whether what it works out may be handed to later tests, which would then not be seen to run it."""
    if any(KEEPS_RESULTS.search(name) for decorator in function.decorator_list for name in names_in(decorator)):
        return True
    for node in ast.walk(function):
        if isinstance(node, ast.Global):
            return True
        if isinstance(node, (ast.Attribute, ast.Subscript)) and (
            isinstance(node.ctx, ast.Store) or getattr(node, "attr", None) in FILLS
        ):
            while isinstance(node, (ast.Attribute, ast.Subscript)):
                node = node.value
            if isinstance(node, ast.Name) and (node.id == "cls" or node.id in module_names):
                return True
    return False


def statement(text, like):
    node = ast.parse(text).body[0]
    for each in ast.walk(node):
        each.lineno = each.end_lineno = like.lineno
        each.col_offset = each.end_col_offset = like.col_offset
    return node


def instrument(node, place_of, module_names):
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, FUNCTIONS):
            if isinstance(child, CONTAINERS):
                instrument(child, place_of, module_names)
            continue
        start = 0 if ast.get_docstring(child, clean=False) is None else 1
        body = child.body[start:]
        if not body:
            continue
        is_shared = outlives_its_call(child, module_names)
        # A function that it returns, such as a decorator's wrapper, runs long after it.
        instrument(child, place_of, module_names)
        if is_shared:
            block = statement("with __builtins__.get('__readback_shared__', memoryview(b'')): pass", body[0])
            block.body, block.end_lineno, block.end_col_offset = body, body[-1].end_lineno, body[-1].end_col_offset
            body = [block]
        note = "try: __readback_ran__[%d] = 1\nexcept NameError: pass" % place_of(child)
        child.body[start:] = [statement(note, body[0])] + body


def trace_imports(recorder):
    builtins.__readback_ran__ = recorder.reached
    builtins.__readback_shared__ = recorder
    plain_code, plain_exec = SourceFileLoader.get_code, SourceFileLoader.exec_module

    def get_code(loader, name):
        path = recorder.own_path(loader.path)
        if not path:
            return plain_code(loader, name)
        source = loader.get_data(path)
        if type(loader) is not SourceFileLoader or READS_CODE.search(source):
            recorder.use("any", path)
            return plain_code(loader, name)
        recorder.use("loaded", path)
        recorder.traced.add(path)
        try:
            tree = ast.parse(source, loader.path)
        except SyntaxError:
            return plain_code(loader, name)
        outermost = {}
        for node in ast.walk(tree):
            if isinstance(node, FUNCTIONS):
                for inner in ast.walk(node) if node not in outermost else ():
                    outermost[inner] = node.name
        module_names = {
            name
            for node in tree.body
            if isinstance(node, (ast.Assign, ast.AnnAssign))
            for target in getattr(node, "targets", None) or [node.target]
            for name in names_in(target)
        } | {node.name for node in tree.body if isinstance(node, (ast.ClassDef,) + FUNCTIONS)}
        instrument(tree, lambda function: recorder.place_of_function(path, outermost[function]), module_names)
        return compile(tree, loader.path, "exec", dont_inherit=True)

    def exec_module(loader, module):
        if not recorder.own_path(loader.path):
            return plain_exec(loader, module)
        with recorder:
            return plain_exec(loader, module)

    SourceFileLoader.get_code = get_code
    SourceFileLoader.exec_module = exec_module
