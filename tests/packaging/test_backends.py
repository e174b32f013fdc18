"""Each folder holds the real llama.cpp, and a small library that behaves as a graphics driver might."""

import json
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

from lathe.engine.llama import backends
from lathe.engine.llama.backends import BackendChoice, best
from tests.support.cache import llama_source
from tests.support.portable import make_link, require

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in driver is linked the Linux way")


@pytest.fixture
def bundle(tmp_path):
    def make(**drivers):
        for backend, behaviour in {"cpu": None, **drivers}.items():
            folder = tmp_path / "llama" / backend
            folder.mkdir(parents=True)
            for library in Path(distribution("llama-cpp-python").locate_file("llama_cpp/lib")).glob("lib*"):
                make_link(folder / library.name, library)
            if behaviour:
                add_driver(folder, behaviour)
        return tmp_path / "llama"

    return make


def add_driver(folder, behaviour):
    front = folder / "libggml.so"
    front.unlink()
    headers = [f"-I{llama_source() / 'ggml' / part}" for part in ("include", "src")]
    real = ["-Wl,--no-as-needed", *folder.glob("libggml.so.?")]
    source = Path(__file__).with_name("driver.c")
    subprocess.run(
        [require("cc"), "-shared", "-fPIC", f"-D{behaviour}", *headers, source, *real, "-o", front], check=True
    )


def test_without_a_gpu_the_cpu_is_used_and_nothing_is_said(bundle):
    root = bundle(cuda=None, vulkan=None)
    assert best(root) == BackendChoice(root / "cpu")


def test_the_quickest_back_end_with_a_gpu_is_used_unless_the_settings_name_another(bundle):
    root = bundle(cuda="WORKS", vulkan="WORKS")
    assert best(root) == BackendChoice(root / "cuda")
    assert best(root, "vulkan") == BackendChoice(root / "vulkan")
    assert best(root, "cpu") == BackendChoice(root / "cpu")


def test_a_driver_that_crashes_gives_way_to_the_next_back_end(bundle):
    root = bundle(cuda="CRASHES", vulkan="WORKS")
    choice = best(root)
    assert choice.folder == root / "vulkan"
    assert choice.problems == ("CUDA is not used: it crashed as it started. Update the graphics driver.",)


def test_a_driver_that_hangs_gives_way_to_the_cpu(bundle, monkeypatch):
    monkeypatch.setattr(backends, "PATIENCE_SECONDS", 1)
    root = bundle(vulkan="HANGS")
    choice = best(root)
    assert choice.folder == root / "cpu" and "did not answer" in choice.problems[0]


@pytest.mark.parametrize(("wanted", "reason"), [("vulkan", "found no GPU"), ("cuda", "does not have it")])
def test_a_back_end_that_was_asked_for_says_why_it_is_not_used(bundle, wanted, reason):
    root = bundle(vulkan=None)
    choice = best(root, wanted)
    assert choice.folder == root / "cpu" and reason in choice.problems[0]


@pytest.mark.parametrize(("setting", "expected"), [("auto", ["CPU", "Pretend"]), ("cpu", ["CPU"])])
def test_an_installed_lathe_loads_the_libraries_that_it_chose(bundle, home, setting, expected):
    root = bundle(cuda="CRASHES", vulkan="WORKS")
    (home / "settings.toml").write_text(f'backend = "{setting}"')
    script = """
import json, sys
sys.frozen, sys.prefix, sys.executable = True, sys.argv[1], sys.argv[2]
from lathe.engine.llama.devices import devices
print(json.dumps([device.backend for device in devices()]))
"""
    program = Path(sys.executable).with_name("lathe")
    assert json.loads(subprocess.check_output([sys.executable, "-c", script, root.parent, program])) == expected
