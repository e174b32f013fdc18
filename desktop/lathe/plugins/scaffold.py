"""The project template that ``lathe plugins new`` writes."""

from importlib.resources import files
from pathlib import Path
from string import Template

from lathe.core.errors import LatheError
from lathe.plugins.config import plain_name


def write_plugin(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise LatheError(f"{folder} already exists. Choose a new folder.")
    name = plain_name(folder.resolve().name)
    folder.mkdir(parents=True, exist_ok=True)
    for template in files("lathe_resources").joinpath("new_plugin").iterdir():
        text = Template(template.read_text(encoding="utf-8")).substitute(name=name)
        (folder / template.name.removesuffix(".template")).write_text(text, encoding="utf-8")
