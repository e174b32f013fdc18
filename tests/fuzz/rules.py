"""Fuzz the rule matcher: ``python -m tests.fuzz.rules -max_total_time=60``. Needs atheris."""

import sys

import atheris

with atheris.instrument_imports(include=["lathe.agent", "lathe.core.rules"]):
    from tests.agent.permissions.properties import check_rules

if __name__ == "__main__":
    atheris.Setup(sys.argv, check_rules)
    atheris.Fuzz()
