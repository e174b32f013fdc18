"""The child process of ``run_python``. It uses Lathe's own interpreter, so no Python need be installed."""

import ast
import io
import linecache
import sys
import traceback
from pathlib import Path
from types import ModuleType

NAME = "<script>"


def main(source: str) -> int:
    """Like a notebook, it prints the value of a last expression."""
    for stream in (sys.stdout, sys.stderr):
        assert isinstance(stream, io.TextIOWrapper)  # set here, since a frozen app ignores PYTHON* variables
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", write_through=True, line_buffering=True)
    module = sys.modules["__main__"] = ModuleType("__main__")
    scope = vars(module)
    scope |= {"exit": sys.exit, "quit": sys.exit, "__file__": str(Path("script.py").absolute())}
    sys.argv = ["script.py"]
    sys.path.insert(0, "")
    sys.dont_write_bytecode = True
    linecache.cache[NAME] = (len(source), None, source.splitlines(keepends=True), NAME)
    try:
        tree = compile(source, NAME, "exec", ast.PyCF_ONLY_AST)
        assert isinstance(tree, ast.Module)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, NAME, "exec"), scope)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), NAME, "eval"), scope)
            if value is not None:
                print(value)
    except Exception as error:
        assert error.__traceback__
        traceback.print_exception(type(error), error, error.__traceback__.tb_next)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).read_text(encoding="utf-8")))
