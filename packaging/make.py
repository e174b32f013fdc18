"""Makes this system's installers in ``dist``: ``python packaging/make.py [BACKEND...]``."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

from contents import PROJECT, ROOT
from icons import SVG, icon
from signing import notarise, sign_for_macos, sign_for_windows

HERE, DIST = ROOT / "packaging", ROOT / "dist"
FOLDER = DIST / "lathe"
VERSION = PROJECT["version"]
NAME = f"lathe-{VERSION}-{platform.system().lower().replace('darwin', 'macos')}-{platform.machine().lower()}"


def linux() -> None:
    _run("strip", FOLDER / "_internal" / "rg", *(FOLDER / "_internal").glob("libpython*"), *_python_extensions())
    shutil.copy(HERE / "linux" / "lathe.desktop", FOLDER)
    shutil.copy(SVG, FOLDER)
    tarball = DIST / f"{NAME}.tar.gz"
    _run("tar", "--create", "--gzip", "--owner=0", "--group=0", "--file", tarball, "-C", DIST, "lathe")
    with tempfile.TemporaryDirectory(dir=DIST) as scratch:
        root = Path(scratch, "root")
        _lay_out_deb(root)
        _run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, DIST)


def _python_extensions() -> list[Path]:
    return list(FOLDER.glob("_internal/python*/lib-dynload/*.so"))


def _lay_out_deb(root: Path) -> None:
    shutil.copytree(FOLDER, root / "opt/lathe", copy_function=os.link)
    for target, source in {
        "usr/share/applications/lathe.desktop": HERE / "linux/lathe.desktop",
        "usr/share/icons/hicolor/scalable/apps/lathe.svg": SVG,
        "usr/share/icons/hicolor/256x256/apps/lathe.png": icon(".png", 256),
        "usr/share/doc/lathe/copyright": FOLDER / "_internal/licences/README.txt",
        "usr/share/lathe/apparmor": HERE / "linux/apparmor",
        "DEBIAN/postinst": HERE / "linux/postinst",
        "DEBIAN/postrm": HERE / "linux/postrm",
    }.items():
        (root / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, root / target)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/lathe").symlink_to("/opt/lathe/lathe")
    control = Template((HERE / "linux/control").read_text()).substitute(
        version=VERSION,
        architecture=subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip(),
        kilobytes=sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
        glibc=platform.libc_ver()[1],
    )
    (root / "DEBIAN/control").write_text(control)


def windows() -> None:
    compiler = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    sign_for_windows(FOLDER.glob("*.exe"))
    _run(compiler, *makensis_arguments(setup := DIST / f"{NAME}-setup.exe"))
    sign_for_windows([setup])


def makensis_arguments(setup: Path, compressor: str = "lzma") -> list[str | Path]:
    """zlib is many times quicker, and makes a larger file."""
    return ["-V2", "-WX", f"-DVERSION={VERSION}", f"-DOUTPUT={setup}", f"-DCOMPRESSOR={compressor}", HERE / "lathe.nsi"]


def macos() -> None:
    sign_for_macos(DIST / "Lathe.app")
    with tempfile.TemporaryDirectory() as scratch:
        _run("ditto", DIST / "Lathe.app", Path(scratch, "Lathe.app"))  # keeps its links and its signature
        Path(scratch, "Applications").symlink_to("/Applications")
        image = DIST / f"{NAME}.dmg"
        _run("hdiutil", "create", "-volname", "Lathe", "-srcfolder", scratch, "-format", "ULMO", "-ov", image)
    sign_for_macos(image)
    notarise(image)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT)


if __name__ == "__main__":
    os.umask(0o022)
    _run(sys.executable, HERE / "build_llama.py", *sys.argv[1:])
    _run(sys.executable, "-m", "PyInstaller", "--noconfirm", "installer.spec")
    {"linux": linux, "win32": windows, "darwin": macos}[sys.platform]()
