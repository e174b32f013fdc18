"""The text of a file."""

from pathlib import Path


def read_document(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")
