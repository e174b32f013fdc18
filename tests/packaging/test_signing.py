import importlib
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def signing(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    for name in ("SIGNING_CERTIFICATE", "SIGNING_PASSWORD"):
        monkeypatch.setenv(name, "")  # as a workflow gives a secret that is not set
    return importlib.import_module("signing")


def test_without_secrets_nothing_is_signed_and_with_half_of_them_the_build_stops(signing, monkeypatch, capsys):
    signing.sign_for_windows([Path("lathe.exe")])
    assert "Not signed" in capsys.readouterr().out
    monkeypatch.setenv("SIGNING_CERTIFICATE", "AAAA")
    with pytest.raises(SystemExit, match="without SIGNING_PASSWORD"):
        signing.sign_for_macos(Path("Lathe.app"))


def test_a_failure_to_sign_stops_the_build_without_showing_the_password(signing, monkeypatch):
    monkeypatch.setenv("SIGNING_CERTIFICATE", "AAAA")
    monkeypatch.setenv("SIGNING_PASSWORD", "very secret")
    monkeypatch.setattr(subprocess, "run", lambda command: subprocess.CompletedProcess(command, 1))
    with pytest.raises(SystemExit, match=r"^signtool sign failed with status 1\.$"):
        signing.sign_for_windows([Path("lathe.exe")])


def test_an_app_is_signed_from_the_inside_out(signing, tmp_path):
    framework = "Frameworks/Qt.framework"
    helper = f"{framework}/Versions/A/Helpers/Page.app"
    library = "Frameworks/llama/libggml.dylib"
    for name in ("MacOS/lathe", f"{framework}/Versions/A/Qt", f"{helper}/Contents/MacOS/Page", library, "notes.txt"):
        (path := tmp_path / "Contents" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"text" if path.suffix == ".txt" else b"\xcf\xfa\xed\xfe")
    assert signing.code_inside(tmp_path) == [tmp_path / "Contents" / name for name in (helper, library, framework)]
