"""The code interpreter tools: running Python and JavaScript."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from lathe import Code, Context, Result, Run, in_thread, module_command, tool
from lathe_tools._javascript import Interpreter
from lathe_tools._outcome import outcome
from lathe_tools._pictures import Pictures


@tool(effects=lambda context: [Run(("python",), context.workspace.current)], preview=lambda code: Code(code, "python"))
async def run_python(context: Context, code: str) -> Result:
    """Run Python code and get what it prints. Variables are not kept between calls.

    Has numpy, duckdb (CSV, Parquet, JSON), python_calamine (reads sheets) and xlsxwriter. No pandas or matplotlib.
    """
    interpreter = [Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable), Path(__file__).parent]
    if sys.platform == "darwin":  # an app bundle keeps its data beside its libraries
        interpreter.append(Path(sys.prefix).parent / "Resources")
    command = module_command("lathe_tools._python")
    return await _run(context, command, code, readable=interpreter, environment={"MPLBACKEND": "Agg"})


@tool(preview=lambda code: Code(code, "javascript"))
async def run_javascript(context: Context, code: str) -> Result:
    """Run JavaScript and get what it logs. Variables are kept between calls. No files or network."""
    interpreter: Interpreter = context.state.setdefault("javascript", Interpreter())
    return await interpreter.run(code, context.progress)


if shutil.which("ruby"):

    @tool(effects=lambda context: [Run(("ruby",), context.workspace.current)], preview=lambda code: Code(code, "ruby"))
    async def run_ruby(context: Context, code: str) -> Result:
        """Run Ruby code and get what it prints. Variables are not kept between calls."""
        return await _run(context, ["ruby", "-Eutf-8", "-e", "$stdout.sync = true; load($0 = ARGV.shift)"], code)


async def _run(context: Context, command: list[str], code: str, **options: Any) -> Result:
    run = Run(tuple(command), context.workspace.current)
    pictures = await in_thread(lambda: Pictures(context))
    result = outcome(await context.programs.run(run, script=code, on_output=context.progress, **options))
    saved = await in_thread(pictures.saved)
    if saved and result.ok:
        result = Result(f"{result.output}\n[Shown to the user: {', '.join(saved)}]")
    return replace(result, views=tuple(saved.values()))
