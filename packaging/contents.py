"""What goes into the frozen folder, and what stays out. ``installer.spec`` uses it."""

import pkgutil
import re
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
LLAMA = ROOT / "build" / "llama"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
SOURCES = {"lathe": ROOT / "desktop", "lathe_tools": ROOT / "tools", "lathe_resources": ROOT / "resources"}

# Python's own tests and installer, what needs Tk, and what links to GPL libraries.
_NOT_STANDARD = {"test", "ensurepip", "venv", "lib2to3", "pydoc_data", "antigravity", "this", "__phello__"}
_NOT_STANDARD |= {"tkinter", "_tkinter", "turtle", "turtledemo", "idlelib", "readline", "_gdbm", "_dbm", "nis"}
_LEFT_TO_ANALYSIS = {
    "PySide6",
    "shiboken6",
    "numpy",
    "llama_cpp",
    "cffi",
    "hf_xet",
    "pythonwin",
    "win32",
    "win32comext",
}
_NOT_RUN = {"..", "test", "tests", "cli", "scripts", "__main__", "dateparser_scripts", "dateparser_cli"}
_MODULE = re.compile(r"\.(py|pyd|(abi3|cpython-[^.]+)\.so)$")
_NOT_DATA = re.compile(r"\.(py[cdix]?|px[di]|c|h|dll|dylib|so(\.\d+)*)$|\.dist-info/")
_QT_MODULES = ("Core", "Gui", "Widgets", "Network", "Svg", "PrintSupport", "WebChannel", "WebEngine")
_UNUSED_QT = re.compile(
    r"/qml/|/translations/(?!qtwebengine_locales/)|locales/(?!en-US)|devtools_resources|Qt6?(Pdf|VirtualKeyboard|EglF)"
    r"|/plugins/(egldeviceintegrations|generic|networkinformation|position|printsupport|qmltooling|tls)/"
    r"|/plugins/.*(qpdf|virtualkeyboard|qeglfs|qlinuxfb|qminimal|qvkkhrdisplay|qvnc)"
)
# What Python and llama.cpp link to, and the small X11 helpers that many desktops lack. All else must be the
# system's own: an older libstdc++ or libgbm in the bundle would break a newer graphics driver.
_BUNDLED_SYSTEM = re.compile(
    r"lib(python.*|ssl|crypto|sqlite3|ffi|bz2|lzma|expat|mpdec|crypt|ncursesw|panelw|tinfo|gomp"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so"
)


def distributions() -> list[metadata.Distribution]:
    """All that Lathe depends on here, directly or not."""
    found: dict[str, metadata.Distribution] = {}
    seen: set[tuple[str, str]] = set()

    def follow(requirements: Iterable[str], extra: str) -> None:
        for needed in map(Requirement, requirements):
            if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                name = canonicalize_name(needed.name)
                found[name] = metadata.distribution(name)
                for wanted in ("", *needed.extras):
                    if (name, wanted) not in seen:
                        seen.add((name, wanted))
                        follow(found[name].requires or (), wanted)

    follow(PROJECT["dependencies"], "")
    return [found[name] for name in sorted(found)]


def own_modules() -> list[str]:
    """Every one, since commands, tools and child processes are found by name."""
    return [module for package, root in SOURCES.items() for module in _modules(root / package, package)]


def own_data() -> Iterator[tuple[str, str]]:
    for package, root in SOURCES.items():
        for path in (root / package).rglob("*"):
            if path.is_file() and path.suffix not in (".py", ".pyc"):
                yield str(path), str(path.parent.relative_to(root))


def standard_library() -> list[str]:
    """Scripts and plugins run on Lathe's own Python, and may import any of it."""
    folder = Path(sysconfig.get_path("stdlib"))
    names = sorted(sys.stdlib_module_names - _NOT_STANDARD)
    return [*names, *(module for name in names for module in _modules(folder / name, name))]


def package_modules() -> list[str]:
    """All of each dependency, since many import their own parts by name. Listing them runs none of them."""
    files = (file for file, _ in _package_files() if _MODULE.search(file.name))
    names = ((*file.parts[:-1], file.name.partition(".")[0]) for file in files)
    return [".".join(parts).removesuffix(".__init__") for parts in names if _NOT_RUN.isdisjoint(parts)]


def package_data() -> Iterator[tuple[str, str]]:
    """Each dependency's fonts, templates, scripts and tables, which no analysis of imports would find."""
    for file, source in _package_files():
        if _NOT_RUN.isdisjoint(file.parts) and not _NOT_DATA.search(file.as_posix()):
            yield str(source), str(file.parent)


def _package_files() -> Iterator[tuple[PurePosixPath, Path]]:
    """Each one's name, and where it is."""
    for each in distributions():
        for file in each.files or ():
            name = PurePosixPath(str(file).replace("\\", "/"))  # some wheels for Windows list theirs with backslashes
            if name.parts[0] not in _LEFT_TO_ANALYSIS:
                yield name, Path(file.locate())


def excluded_modules() -> list[str]:
    """Without this, an optional import would bring in whatever is installed for development."""
    needed = {"lathe", *(canonicalize_name(each.name) for each in distributions())}
    others = [
        module
        for module, owners in metadata.packages_distributions().items()
        if needed.isdisjoint(map(canonicalize_name, owners)) and module not in sys.stdlib_module_names
    ]
    qt = Path(str(metadata.distribution("pyside6").locate_file("PySide6")))
    unused_qt = [
        f"PySide6.{module.name}"
        for module in pkgutil.iter_modules([str(qt)])
        if module.name.startswith("Qt") and not re.fullmatch(f"Qt({'|'.join(_QT_MODULES)})(Core|Widgets)?", module.name)
    ]
    return [*_NOT_STANDARD, *others, *unused_qt, "hf_xet"]  # Lathe downloads models by itself


def is_wanted(target: str, source: str, kind: str) -> bool:
    """For a file that PyInstaller found: where it would go, where it is from, and its kind of entry."""
    if any(map(Path(source).is_relative_to, (LLAMA, "llama"))):
        return False  # copied as they are: PyInstaller would link every back end to the libraries of one
    if any("PySide6" in path and _UNUSED_QT.search(Path(path).as_posix()) for path in (target, source)):
        return False
    if sys.platform == "linux" and kind == "SYMLINK":
        return False  # every library finds its neighbours by its own run path
    return not is_system_library(source, kind) or bool(_BUNDLED_SYSTEM.match(target))


def is_system_library(source: str, kind: str) -> bool:
    ours = any(map(Path(source).is_relative_to, (sysconfig.get_path("platlib"), LLAMA)))
    library = not {".so", ".chk"}.isdisjoint(Path(source).suffixes)  # a .chk is the checksum of one
    return sys.platform == "linux" and kind != "EXTENSION" and library and not ours


def _modules(folder: Path, package: str) -> Iterator[str]:
    for path in sorted(folder.rglob("*.py")):
        parts = path.relative_to(folder).with_suffix("").parts
        if {"test", "tests"}.isdisjoint(parts):
            yield ".".join([package, *parts]).removesuffix(".__init__")
