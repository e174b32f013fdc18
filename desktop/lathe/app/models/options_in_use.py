"""The values that a local model runs with where no setting names one."""

from dataclasses import fields
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from lathe.app import App
from lathe.core.errors import LatheError
from lathe.library.gguf_header import _header
from lathe.system.threads import in_thread


async def options_in_use(app: App, name: str) -> dict[str, Any]:
    """Its sampling settings. Empty for a provider's model, whose server chooses."""
    entry = next((entry for entry in app.models.entries() if entry.name == name), None)
    if entry is None:
        return {}
    try:
        return await in_thread(lambda: _sampling(entry.path))
    except LatheError:  # a turn says what is wrong with it
        return {}


def _sampling(path: Path) -> dict[str, Any]:
    from lathe.engine.decoding.sampler import recommended

    with _header(path) as header:
        metadata = {}
        for key in takewhile(lambda key: not key.startswith("tokenizer."), header.keys()):
            metadata[key] = str(header.value())
    options = recommended(cast(Any, SimpleNamespace(metadata=metadata.get)))
    return {field.name: getattr(options, field.name) for field in fields(options)}
