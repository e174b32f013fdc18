"""The models that a chat can use."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lathe.app import App
from lathe.core.errors import ModelError
from lathe.core.model import Model


class Models:
    def __init__(self, app: App) -> None:
        self._app = app
        self._loaded: dict[Path, Model] = {}

    async def get(self, name: str | None = None, overrides: Mapping[str, Any] | None = None) -> Model:
        """By name, GGUF path or ``provider/model``; ``None`` is the default. It loads on first use."""
        from lathe.engine.local import LocalModel

        settings = self._app.settings.load()
        path = Path(name or settings.default_model or "")
        if not path.is_file():
            raise ModelError(f"There is no model {name!r}.")
        if path not in self._loaded:
            chosen = settings.for_model(path.stem).overridden(overrides or {})
            self._loaded[path] = LocalModel(path, path.stem, chosen, self._app.paths.cache)
        return self._loaded[path]

    def portable_name(self, name: str) -> str:
        """A name that means the same model from any folder, to be saved with a chat."""
        return str(Path(name).expanduser().resolve()) if Path(name).expanduser().is_file() else name

    async def close(self) -> None:
        while self._loaded:
            await self._loaded.popitem()[1].close()
