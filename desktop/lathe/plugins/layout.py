"""Finding the parts of a plugin in its folder."""

from pathlib import Path


def entry_files(code: Path) -> list[Path]:
    """The Python files to load: a package's ``__init__.py``, or else each file at the top that is not a helper."""
    if code.is_file():
        return [code]
    if (code / "__init__.py").is_file():
        return [code / "__init__.py"]
    if (code / "SKILL.md").is_file():  # a skill's scripts are for the model to read, not for Lathe to import
        return []
    return [path for path in sorted(code.glob("*.py")) if is_tools_file(path)]


def is_tools_file(path: Path) -> bool:
    return is_tools_name(path) and path.is_file()


def is_tools_name(path: Path) -> bool:
    return not path.name.startswith(("_", ".", "test_", "conftest.", "setup."))


def skill_files(folder: Path) -> list[Path]:
    patterns = ("SKILL.md", "*/SKILL.md", "skills/*/SKILL.md")
    return [path for pattern in patterns for path in sorted(folder.glob(pattern))]
