"""Models that other programs have downloaded. Their folders are only ever read."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from lathe.core.errors import ModelError
from lathe.library import names
from lathe.library.gguf_header import read_facts
from lathe.library.index import LibraryEntry

_OLLAMA_SERVICE = Path("/usr/share/ollama/.ollama/models")


def find_models(own_folder: Path, known: list[LibraryEntry]) -> list[LibraryEntry]:
    """Chat models that are not among ``known``, each once, under a name that is free."""
    seen = {os.path.realpath(entry.path) for entry in known}
    found: list[LibraryEntry] = []
    places = {
        "Lathe's folder": _files(own_folder, "**/*"),
        "LM Studio": _lm_studio(),
        "Ollama": _ollama(),
        "Hugging Face cache": _files(_hub_cache(), "models--*/snapshots/**/*"),
    }
    for place, candidates in places.items():
        for name, path in candidates:
            if (real := os.path.realpath(path)) not in seen and _chats(path):
                seen.add(real)
                found.append(
                    LibraryEntry(names.unused(name, [each.name for each in known + found]), path, found_in=place)
                )
    return found


def sole_model(found: list[LibraryEntry]) -> LibraryEntry | None:
    """The one to use without asking: the only one, unless llama.cpp is likely to refuse it."""
    with suppress(ModelError):
        if len(found) == 1 and not read_facts(found[0].path).only_for_ollama:
            return found[0]
    return None


def _chats(path: Path) -> bool:
    try:
        return read_facts(path).chats
    except ModelError:
        return False


def _files(folder: Path, pattern: str) -> Iterator[tuple[str, Path]]:
    for path in _glob(folder, pattern):
        if names.is_model_file(path.name) and names.part_names(path.name)[0] == path.name:
            yield names.stem(path.name), names.first_part(path)


def _lm_studio() -> Iterator[tuple[str, Path]]:
    homes = [Path.home() / ".lmstudio", Path.home() / ".cache" / "lm-studio"]
    with suppress(OSError, ValueError):
        homes.insert(0, Path((Path.home() / ".lmstudio-home-pointer").read_text(encoding="utf-8-sig").strip()))
    for home in homes:
        folder = home / "models"
        with suppress(OSError, ValueError, KeyError, TypeError):
            folder = Path(json.loads((home / "settings.json").read_bytes())["downloadsFolder"])
        yield from _files(folder, "*/*/*")  # publisher/model/file
        yield from _files(folder, "*/*/*/*")


def _ollama() -> Iterator[tuple[str, Path]]:
    chosen = os.environ.get("OLLAMA_MODELS")
    for folder in [Path(chosen)] if chosen else [Path.home() / ".ollama" / "models", _OLLAMA_SERVICE]:
        for manifest in _glob(folder, "manifests/*/*/*/*"):  # registry/publisher/model/tag
            with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
                for layer in json.loads(manifest.read_bytes())["layers"]:
                    if layer["mediaType"] == "application/vnd.ollama.image.model":
                        blob = folder.resolve() / "blobs" / layer["digest"].replace(":", "-")
                        yield f"{manifest.parent.name}:{manifest.name}", blob


def _hub_cache() -> Path:
    """Where huggingface-hub keeps it. Importing that package only to ask would slow every listing."""
    cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{cache}/huggingface"
    return Path(os.environ.get("HF_HUB_CACHE") or f"{home}/hub").expanduser()


def _glob(folder: Path, pattern: str) -> Iterable[Path]:
    try:
        return sorted(folder.glob(pattern)) if folder.is_absolute() else []
    except (OSError, ValueError):
        return []
