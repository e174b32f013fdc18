"""Builds the llama.cpp libraries that installers ship: ``python packaging/build_llama.py [BACKEND...]``.

Each back end gets a complete folder under ``build/llama``. Nothing is compiled for the build machine: every CPU
level is a library of its own, and llama.cpp loads the best one that the user's processor has.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from tests.support.cache import llama_source  # noqa: E402

OLDEST_MACOS = "14.0"
"""That of PySide6's wheels."""
GPUS = ("cuda", "vulkan", "metal")
CUDA_RUNTIME = ("lib64/libcudart.so.??", "lib64/libcublas*.so.??", "bin/**/cudart64_*.dll", "bin/**/cublas*64_*.dll")
SETTINGS = {
    "CMAKE_BUILD_TYPE": "Release",
    "CMAKE_INSTALL_BINDIR": ".",
    "CMAKE_INSTALL_LIBDIR": ".",
    "CMAKE_INSTALL_RPATH": "@loader_path" if sys.platform == "darwin" else "$ORIGIN",
    "CMAKE_PLATFORM_NO_VERSIONED_SONAME": "ON",  # one file for each library, and no links
    "CMAKE_OSX_DEPLOYMENT_TARGET": OLDEST_MACOS,
    "CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS": "ON",
    "BUILD_SHARED_LIBS": "ON",
    "GGML_NATIVE": "OFF",
    "GGML_BACKEND_DL": "ON",
    "GGML_CPU_ALL_VARIANTS": "ON",
    "GGML_CUDA_NCCL": "OFF",  # it would be linked to if the builder had it, and is not shipped
    "LLAMA_BUILD_MTMD": "ON",
    "MTMD_VIDEO": "OFF",
    **{f"LLAMA_BUILD_{part}": "OFF" for part in ("APP", "COMMON", "EXAMPLES", "TESTS", "TOOLS")},
}


def build(backend: str) -> None:
    """All back ends share one CMake tree, so each after the first compiles only its own library."""
    tree, folder = ROOT / "build" / "cmake", ROOT / "build" / "llama" / backend
    settings = SETTINGS | {f"GGML_{gpu.upper()}": "ON" if gpu == backend else "OFF" for gpu in GPUS}
    cmake("-S", llama_source(), "-B", tree, *(f"-D{name}={value}" for name, value in settings.items()))
    cmake("--build", tree, "--config", "Release", "--parallel", str(os.cpu_count()))
    shutil.rmtree(folder, ignore_errors=True)
    cmake("--install", tree, "--config", "Release", "--prefix", folder)
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.suffix not in (".so", ".dylib", ".dll"):
            path.unlink()
    if backend == "cuda":  # so that a user needs only the driver
        for pattern in CUDA_RUNTIME:
            for library in Path(os.environ["CUDA_PATH"]).glob(pattern):
                shutil.copy(library, folder)


def cmake(*arguments: str | Path) -> None:
    subprocess.run(["cmake", *arguments], check=True)


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {"cpu", *GPUS}:
        sys.exit(f"Unknown back end: {', '.join(sorted(unknown))}. Choose from cpu, {', '.join(GPUS)}.")
    for name in dict.fromkeys(["cpu", *sys.argv[1:]]):
        build(name)
    shutil.copy(llama_source() / "LICENSE", ROOT / "build" / "llama")
