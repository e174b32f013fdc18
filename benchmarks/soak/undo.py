"""Random writes, moves, deletions, programs, outside edits, kills and undos from two chats: nothing may be lost."""

import random
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from tests.agent.permissions.undo_model import UndoModel

RUNS = 500
STEPS = 100


def run(scratch: Path, share: float) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    for seed in random.sample(range(10**9), max(1, round(RUNS * share))):
        (folder := scratch / f"seed{seed}").mkdir()
        counts["steps"] += STEPS
        counts += UndoModel(folder, seed).run(STEPS)
        shutil.rmtree(folder)
    return dict(counts)
