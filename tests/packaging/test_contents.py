import importlib
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

import lathe

ROOT = Path(__file__).parents[2]


@pytest.fixture
def contents(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module("contents")


def uv(*arguments, **environment):
    return subprocess.run(
        [find_uv_bin(), *arguments], capture_output=True, encoding="utf-8", env=os.environ | environment
    )


def test_the_installers_carry_the_version_that_lathe_reports(contents):
    assert contents.PROJECT["version"] == lathe.__version__


def test_the_frozen_app_and_the_wheel_hold_the_same_files_of_ours(contents, tmp_path):
    built = uv("build", "--wheel", ROOT, "--out-dir", tmp_path)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    data = {Path(folder, Path(file).name).as_posix() for file, folder in contents.own_data()}
    modules = {name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in names - data}
    assert {"lathe/__init__.pyi", "lathe/store/migrations/1/chats.sql"} <= data <= names
    assert modules == set(contents.own_modules())


def test_scripts_get_the_standard_library_but_development_tools_stay_out(contents):
    excluded = set(contents.excluded_modules())
    assert {"xml.dom.minidom", "unittest.mock", "sqlite3", "email.mime.text"} <= set(contents.standard_library())
    assert {"pytest", "mypy", "readline"} <= excluded
    assert excluded.isdisjoint({"httpx", "numpy", "llama_cpp", "yaml", *contents.SOURCES})


def test_the_data_and_compiled_parts_of_every_dependency_are_shipped(contents):
    kinds = {(Path(folder).parts[:1], Path(file).suffix) for file, folder in contents.package_data()}
    needed = {"mermaidx": ".js", "ziamath": ".ttf", "latex2mathml": ".txt", "docx": ".docx", "chardet": ".bin"}
    assert {((package,), suffix) for package, suffix in needed.items()} <= kinds
    assert {suffix for _, suffix in kinds}.isdisjoint({".py", ".so", ".h"})
    assert {"_duckdb", "lxml.etree", "dateparser.data.date_translation_data.de"} <= set(contents.package_modules())


def test_the_manual_promises_the_macos_that_the_installer_is_built_for(contents):
    oldest = importlib.import_module("build_llama").OLDEST_MACOS.removesuffix(".0")
    assert re.findall(r"macOS ([\d.]+) or later", (ROOT / "docs/install.md").read_text(encoding="utf-8")) == [oldest]


def test_every_qt_module_that_lathe_imports_is_shipped(contents):
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "desktop").rglob("*.py"))
    unused = [module for module in contents.excluded_modules() if module.startswith("PySide6.")]
    assert unused and not [module for module in unused if f"{module} import" in source]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux leaves libraries to the system")
def test_libraries_that_a_graphics_driver_shares_are_left_to_the_system(contents):
    def wanted(name):
        return contents.is_wanted(name, f"/usr/lib/{name}", "BINARY")

    assert not any(map(wanted, ["libstdc++.so.6", "libgbm.so.1", "libglib-2.0.so.0", "libcuda.so.1"]))
    assert all(map(wanted, ["libssl.so.3", "libgomp.so.1", "libpython3.11.so.1.0"]))


def test_no_back_ends_library_is_put_where_the_others_would_load_it(contents):
    source = str(contents.LLAMA / "vulkan" / "libggml.so")
    assert not contents.is_wanted("libggml.dylib", "llama/metal/libggml.dylib", "SYMLINK")
    assert not contents.is_wanted("libggml.so", source, "BINARY")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the compiler is not looked for on PATH alone")
def test_without_a_compiler_the_install_says_what_to_get(tmp_path):
    install = ["pip", "install", "--python", sys.executable, "--target", tmp_path, "--no-deps", "--editable", ROOT]
    refused = uv(*install, "--reinstall", PATH=str(tmp_path), CXX="")
    assert refused.returncode and "sudo apt install build-essential" in refused.stderr
