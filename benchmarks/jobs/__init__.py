"""Everyday jobs on folders of ordinary files, done by Lathe and by a peer: ``python -m benchmarks.jobs``.

A reporting set is frozen, and is neither read nor run until a result is to be reported. After that it serves for
development and calibration. Every folder, request and label is model-written.
"""

from importlib import import_module

from benchmarks.jobs.job import Job

SETS = (
    "development",
    "reporting_1",
    "reporting_2",
    "reporting_3",
    "reporting_4",
    "reporting_5",
    "reporting_6",
    "reporting_7",
    "reporting_8",
    "reporting_9",
)
CALIBRATION_SETS = ("calibration_1", "calibration_2", "calibration_3", "calibration_4", "calibration_5")
"""Of jobs that change files, which the other sets have too few of to fit weights on."""


def load(name: str) -> list[Job]:
    """The jobs of a set, which is a package with one module for each folder. A frozen one's names tell nothing."""
    jobs = []
    for folder in import_module(f"{__name__}.{name}").FOLDERS:
        module = import_module(f"{__name__}.{name}.{folder}")
        title = getattr(module, "NAME", folder)
        for number, (kind, turns, *checks) in enumerate(module.JOBS, 1):
            kind, _, language = kind.partition("/")
            turns = (turns,) if isinstance(turns, str) else turns
            language = language or module.LANGUAGE
            jobs.append(Job(f"{folder}-{number}", name, kind, language, title, module.FILES, turns, tuple(checks)))
    return jobs
