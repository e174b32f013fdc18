"""Code signing on Windows and macOS, and Apple's notarisation. Each happens only if its variables are set."""

import base64
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

CERTIFICATE, PASSWORD = "SIGNING_CERTIFICATE", "SIGNING_PASSWORD"
"""A PKCS #12 file in base64, and its password."""
NOTARY = {"--apple-id": "APPLE_ID", "--password": "APPLE_APP_PASSWORD", "--team-id": "APPLE_TEAM_ID"}
ENTITLEMENTS = Path(__file__).with_name("entitlements.plist")
TIMESTAMPS = "http://timestamp.digicert.com"
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def sign_for_windows(files: Iterable[Path]) -> None:
    if _has(CERTIFICATE, PASSWORD, otherwise="signed"):
        with _certificate() as file:
            key = ["/f", file, "/p", os.environ[PASSWORD]]
            _run("signtool", "sign", *key, "/fd", "SHA256", "/tr", TIMESTAMPS, "/td", "SHA256", *files)


def sign_for_macos(target: Path) -> None:
    """An app, from the inside out as Apple asks, or a disk image."""
    if _has(CERTIFICATE, PASSWORD, otherwise="signed"):
        hardened = ["--options", "runtime", "--entitlements", ENTITLEMENTS] if target.is_dir() else []
        with _keychain() as keychain:
            identity = ["--keychain", keychain, "--sign", "Developer ID Application"]
            _run("codesign", "--force", "--timestamp", *identity, *hardened, *code_inside(target), target)
        _run("codesign", "--verify", "--deep", "--strict", target)


def notarise(image: Path) -> None:
    if os.environ.get(CERTIFICATE) and _has(*NOTARY.values(), otherwise="notarised"):
        account = [word for option, name in NOTARY.items() for word in (option, os.environ[name])]
        _run("xcrun", "notarytool", "submit", image, *account, "--wait")
        _run("xcrun", "stapler", "staple", image)  # fails if Apple refused it


def code_inside(app: Path) -> list[Path]:
    """Its programs, libraries and nested bundles, each before whatever holds it."""

    def is_code(path: Path) -> bool:
        if path.is_dir():
            return path.suffix in (".app", ".framework")
        with path.open("rb") as file:
            # Signing a bundle's own program signs the bundle, so that waits for the bundle's turn.
            return file.read(4) in _MACH_O and not _is_main_program(path)

    found = (path for path in app.rglob("*") if not path.is_symlink() and is_code(path))
    return sorted(found, key=lambda path: (-len(path.parts), path))


def _is_main_program(path: Path) -> bool:
    return path.parent.name == "MacOS" or path.parents[2].name == f"{path.name}.framework"


def _has(*names: str, otherwise: str) -> bool:
    """All of these variables or none: a release must not go out unsigned because one secret was forgotten."""
    missing = [name for name in names if not os.environ.get(name)]
    if len(missing) == len(names):
        print(f"Not {otherwise}, since {names[0]} is not set.")
    elif missing:
        sys.exit(f"It cannot be {otherwise} without {' and '.join(missing)}.")
    return not missing


@contextmanager
def _certificate() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "certificate.p12")).write_bytes(base64.b64decode(os.environ[CERTIFICATE]))
        yield file


@contextmanager
def _keychain() -> Iterator[Path]:
    """A throwaway one. codesign needs it on the search list too, to find the certificate's chain."""
    listed = subprocess.check_output(["security", "list-keychains", "-d", "user"], text=True)
    password = secrets.token_hex()
    with _certificate() as file:
        keychain = file.with_name("signing.keychain-db")
        _run("security", "create-keychain", "-p", password, keychain)
        try:
            _run("security", "set-keychain-settings", keychain)  # so that it does not lock itself
            _run("security", "unlock-keychain", "-p", password, keychain)
            _run("security", "import", file, "-k", keychain, "-P", os.environ[PASSWORD], "-T", "/usr/bin/codesign")
            _run("security", "set-key-partition-list", "-S", "apple-tool:,apple:", "-s", "-k", password, keychain)
            others = [line.strip().strip('"') for line in listed.splitlines()]
            _run("security", "list-keychains", "-d", "user", "-s", keychain, *others)
            yield keychain
        finally:
            _run("security", "delete-keychain", keychain)


def _run(*command: str | Path) -> None:
    if status := subprocess.run(command).returncode:  # not check=True, whose error would show the password
        sys.exit(f"{command[0]} {command[1]} failed with status {status}.")
