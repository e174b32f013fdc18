"""Formatting a program's exit code and output for the model."""

from lathe import Finished, Result


def outcome(finished: Finished) -> Result:
    output = finished.output.rstrip()
    if finished.exit_code == 0:
        return Result(output or "Done, with no output.")
    reason = "Timed out, and was stopped." if finished.exit_code is None else f"Exit code {finished.exit_code}."
    return Result(error=f"{reason}\n{output}".rstrip())
