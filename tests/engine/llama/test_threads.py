from types import SimpleNamespace

import pytest

from lathe.engine.llama import threads
from lathe.engine.loading.placement import Tuning
from lathe.system import hardware


@pytest.mark.parametrize(("free", "expected"), [(15.2, (6, 8)), (6.9, (6, 7)), (3.2, (3, 3)), (-0.4, (1, 1))])
def test_threads_give_way_to_other_programs_unless_the_user_fixed_them(monkeypatch, free, expected):
    monkeypatch.setattr(threads, "Crowd", lambda: SimpleNamespace(seconds=1, free_processors=lambda: free))
    used = []
    context = SimpleNamespace(use_threads=lambda *counts: used.append(counts))
    for fixed in (False, True):
        threads.ThreadBalancer(context, Tuning(6, 8), fixed=fixed).adjust()
    assert used == [expected]


def test_a_containers_limits_count(tmp_path, monkeypatch):
    monkeypatch.setattr(hardware, "CGROUP", tmp_path)
    (tmp_path / "cpu.max").write_text("max 100000\n")
    (tmp_path / "memory.max").write_text("max\n")
    assert hardware.cores() >= 1
    assert hardware.memory().total > 2**28
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    (tmp_path / "memory.max").write_text("1000000\n")
    assert (hardware.cores(), hardware.memory()) == (1, hardware.SystemMemory(1000000, 1000000))
