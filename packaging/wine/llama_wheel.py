"""llama-cpp-python as a wheel for Windows, cross-compiled with MinGW."""

import os
import shutil
from importlib.metadata import version
from pathlib import Path

from build_llama import SETTINGS
from tests.support.cache import cached, llama_source
from wine.debian import check_inside, root

COMPILER = "x86_64-w64-mingw32-gcc-posix"
_CROSS = {
    "CMAKE_SYSTEM_NAME": "Windows",
    "CMAKE_SYSTEM_PROCESSOR": "AMD64",
    "CMAKE_C_COMPILER": COMPILER,
    "CMAKE_CXX_COMPILER": COMPILER.replace("gcc", "g++"),
    "GGML_OPENMP": "OFF",
    "GGML_CPU_ALL_VARIANTS": "OFF",  # one level of fourteen, for time
    **{f"GGML_{feature}": "ON" for feature in ("SSE42", "AVX", "AVX2", "BMI2", "FMA", "F16C")},
}
_RUNTIME = ("libgcc_s_seh-1.dll", "libstdc++-6.dll", "libwinpthread-1.dll")
_WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-win_amd64\n"
RELEASE = version("llama-cpp-python")


def libraries() -> Path:
    """A folder of llama.cpp's DLLs, as ``build_llama.py`` makes for the CPU."""

    def make(path: Path) -> None:
        tree = path.with_name("cmake")
        settings = (f"-D{name}={value}" for name, value in (SETTINGS | _CROSS).items())
        check_inside(["cmake", "-G", "Ninja", "-S", llama_source(), "-B", tree, *settings])
        check_inside(["cmake", "--build", tree, "--parallel", str(os.cpu_count())])
        path.mkdir()
        runtime = [*root().glob("usr/lib/gcc/x86_64-w64-*/*-posix/*.dll"), *root().glob("usr/x86_64-w64-*/lib/*.dll")]
        for library in (*tree.glob("bin/*.dll"), *(each for each in runtime if each.name in _RUNTIME)):
            shutil.copy(library, path)
        check_inside(["x86_64-w64-mingw32-strip", *path.iterdir()])

    return cached(f"wine-llama-{RELEASE}", make)


def wheel() -> Path:
    def make(path: Path) -> None:
        source, files = llama_source().parents[1], path.with_name("files")
        shutil.copytree(source / "llama_cpp", files / "llama_cpp")
        shutil.copytree(libraries(), files / "llama_cpp" / "lib")
        (about := files / f"llama_cpp_python-{RELEASE}.dist-info").mkdir()
        shutil.copy(source / "PKG-INFO", about / "METADATA")
        shutil.copy(source / "LICENSE.md", about)
        (about / "WHEEL").write_text(_WHEEL)
        names = [file.relative_to(files) for file in (*files.rglob("*"), about / "RECORD") if not file.is_dir()]
        (about / "RECORD").write_text("".join(f"{name},,\n" for name in names))
        Path(shutil.make_archive(str(files), "zip", files)).rename(path)

    return cached(f"llama_cpp_python-{RELEASE}-py3-none-win_amd64.whl", make)
