"""What each piece runs."""

import json
import os
import runpy
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from benchmarks.gpu.checks import ALL_LAYERS
from benchmarks.gpu.steps import Steps
from tests.support.cache import CACHE, GRANITE, llama_source, model_file, q4_file

ROOT = Path(__file__).resolve().parents[2]
RELEASE = version("llama-cpp-python")
SOURCE = f"llama-cpp-python-{RELEASE}"
BACKENDS = ("cuda", "vulkan")
TEST_MODEL = f"{GRANITE.partition('/')[2]}-Q8_0.gguf"
NEED_A_NETWORK = ("test_the_llm_command", "test_smolvlm", "test_gemma_predicts", "ollama")
SETTINGS = {
    "GGML_CPU_ALL_VARIANTS": "OFF",
    "CMAKE_CUDA_ARCHITECTURES": "native",
    "CMAKE_BUILD_RPATH_USE_ORIGIN": "ON",
    "LLAMA_BUILD_COMMON": "ON",
    "LLAMA_BUILD_TOOLS": "ON",
    "LLAMA_BUILD_UI": "OFF",
    "LLAMA_USE_PREBUILT_UI": "OFF",
    "LLAMA_OPENSSL": "OFF",
}
"""Over those of the installers' libraries: one GPU and one CPU level, and the server."""
SOFTWARE_DEVICE = {"VK_LOADER_DRIVERS_SELECT": "lvp*", "GGML_VK_VISIBLE_DEVICES": "0", "GGML_VK_DISABLE_COOPMAT": "1"}
"""llama.cpp leaves out a device that is really the CPU, unless it is named, and multiplies wrongly with the
cooperative matrices that Mesa 26 emulates."""
FULL_PRECISION = {"GGML_VK_DISABLE_F16": "1"}
"""On Vulkan, granite overflows half precision."""


@dataclass(frozen=True)
class Plan:
    folder: Path
    backend: str
    software: bool
    chosen_model: Path | None
    rounds: int

    @property
    def programs(self) -> Path:
        return self.folder / self.backend / "bin"

    @property
    def logs(self) -> Path:
        return self.folder / ("software" if self.software else self.backend) / "logs"

    @property
    def model(self) -> Path:
        return self.chosen_model or _prepared(TEST_MODEL)

    def environment(self) -> dict[str, str]:
        """For the GPU's libraries, and a test cache of links in which the GPU's llama-server is the peer."""
        if not self.programs.exists():
            raise SystemExit(f"There is no build in {self.programs}. Run the build piece first.")
        cache = self.programs.with_name("cache")
        cache.mkdir(exist_ok=True)
        links = {path.name: path.resolve() for path in (*CACHE.glob("*.gguf"), *CACHE.glob(SOURCE))}
        for name, target in (links | {f"llama.cpp-peers-{RELEASE}": self.programs}).items():
            if (cache / name).resolve() != target:
                (cache / name).unlink(missing_ok=True)
                (cache / name).symlink_to(target)
        return {
            "LLAMA_CPP_LIB_PATH": str(self.programs),
            "LATHE_TEST_CACHE": str(cache),
            "LATHE_TEST_GPU_LAYERS": str(ALL_LAYERS),
            "HF_HUB_OFFLINE": "1",
            **(SOFTWARE_DEVICE if self.software else {} if self.chosen_model else FULL_PRECISION),
        }


def prepare() -> None:
    llama_source()
    model_file()
    print(f"Copy {SOURCE} and {TEST_MODEL} from {CACHE} to the test cache of the GPU's machine.")


def build(plan: Plan, steps: Steps) -> None:
    """The back ends share one CMake tree, so the second compiles only its own library."""
    if plan.programs.exists():
        print(f"build: using {plan.programs}")
        return
    if not shutil.which("cmake"):
        raise SystemExit("Install CMake 3.24 or later.")
    tree = plan.folder / "cmake"
    settings = runpy.run_path(str(ROOT / "packaging" / "build_llama.py"))["SETTINGS"] | SETTINGS
    settings |= {f"GGML_{backend.upper()}": "ON" if backend == plan.backend else "OFF" for backend in BACKENDS}
    options = [f"-D{name}={value}" for name, value in settings.items()] + shlex.split(os.environ.get("CMAKE_ARGS", ""))
    if shutil.which("ninja"):  # it compiles the server while the kernels are still compiling
        options.append("-GNinja")
    cores = str(len(os.sched_getaffinity(0)))
    shutil.rmtree(plan.logs / "build", ignore_errors=True)  # CMake knows best what is left to do
    if steps.run("build/configure", ["cmake", "-S", llama_source(), "-B", tree, *options]) and steps.run(
        "build/compile", ["cmake", "--build", tree, "--parallel", cores, "--target", "llama-server", "llama-bench"]
    ):
        others = shutil.ignore_patterns(*(f"*ggml-{backend}*" for backend in BACKENDS if backend != plan.backend))
        partial = plan.programs.with_suffix(".part")
        shutil.copytree(tree / "bin", partial, ignore=others, dirs_exist_ok=True)
        partial.rename(plan.programs)


def check(plan: Plan, steps: Steps) -> None:
    environment = plan.environment()
    if not _finds_gpu(steps, "check", environment):
        return
    fallback = _pytest("-k", "test_a_gpu_that", ROOT / "tests" / "engine" / "test_local.py")
    commands = {"check/tiny-logits": _check("logits"), "check/fallback": fallback}
    if not plan.software:
        model = plan.model
        commands |= {f"check/{model.stem}-{name}": _check(name, model) for name in ("ask", "logits")}
    steps.run_all(commands, environment)


def speed(plan: Plan, steps: Steps) -> None:
    environment = plan.environment()
    if not _finds_gpu(steps, "speed", environment):
        return
    os.environ["LLAMA_CPP_LIB_PATH"] = str(plan.programs)  # the GPU's machine may have no other build
    from benchmarks.speed import WORK

    model = plan.chosen_model or q4_file()
    results = plan.logs / "speed" / f"{model.stem}.json"
    command = _python("benchmarks.speed", "--model", model, "--results", results, "--without", "Ollama")

    def rounds_left() -> dict[str, int]:
        done = json.loads(results.read_text()) if results.exists() else {}
        return {key: plan.rounds - len(done.get(key, {}).get("Lathe", ())) for key in WORK}

    while (most := max((left := rounds_left()).values())) > 0:
        keys = [key for key in left if left[key] == most]
        name = f"speed/{model.stem}/{keys[0]}-{plan.rounds - most + 1}"
        if not steps.run(name, [*command, "--rounds", str(most), "--only", *keys], environment):
            break
        if rounds_left() == left:
            raise SystemExit(f"{results} has lost its rounds. Add --again.")
    if results.exists():
        subprocess.run([*command, "--rounds", "0"], cwd=ROOT, env=os.environ | environment, check=True)


def tests(plan: Plan, steps: Steps) -> None:
    _prepared(TEST_MODEL)
    environment = plan.environment()
    if not _finds_gpu(steps, "tests", environment):
        return
    pytest = _pytest("-k", " and ".join(f"not {name}" for name in NEED_A_NETWORK))
    commands = {}
    for path in sorted((ROOT / "tests").rglob("test_*.py")):
        folders, text = path.relative_to(ROOT / "tests").parts[:-1], path.read_text(encoding="utf-8")
        name = "-".join([*folders, path.stem])
        if "engine" in folders and "formats" not in folders:
            commands[f"tests/{name}"] = [*pytest, path]
        elif "ui" not in folders and "mark.model" in text and "granite" in text.lower():
            commands[f"tests/{name}"] = [*pytest, "-m", "model", path]
    steps.run_all(commands, environment)


def jobs(plan: Plan, steps: Steps) -> None:
    environment, model = plan.environment(), plan.model
    if not _finds_gpu(steps, "jobs", environment):
        return
    shards = {f"jobs/{model.stem}/{part + 1}of{steps.parallel}": part + 1 for part in range(steps.parallel)}
    results = {name: plan.logs / f"{name}.jsonl" for name in shards}
    command = _python("benchmarks.jobs", "--set", "development", "--model", model, "--threads", "1")
    commands = {
        name: [*command, "--shard", f"{part}/{steps.parallel}", "--out", results[name]] for name, part in shards.items()
    }
    if steps.run_all(commands, environment):
        report = _python("benchmarks.jobs", "report", *results.values())
        subprocess.run(report, cwd=ROOT, env=os.environ | environment, check=True)


def _finds_gpu(steps: Steps, piece: str, environment: dict[str, str]) -> bool:
    """Without one, all that follows would quietly use the CPU, and pass."""
    return steps.run(f"{piece}/doctor", _check("doctor"), environment)


def _python(module: str, *arguments: str | Path) -> list[str | Path]:
    return [sys.executable, "-m", module, *arguments]


def _check(*arguments: str | Path) -> list[str | Path]:
    return _python("benchmarks.gpu.checks", *arguments)


def _pytest(*arguments: str | Path) -> list[str | Path]:
    return _python("pytest", "-q", "-rfEs", "-p", "no:pytest-qt", "-p", "no:cacheprovider", *arguments)


def _prepared(name: str) -> Path:
    if not (CACHE / name).exists():
        raise SystemExit(f"{CACHE / name} is missing. Run the prepare piece where there is a network, and copy it.")
    return CACHE / name
