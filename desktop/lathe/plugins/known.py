"""A short list of plugins and MCP servers to pick from."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Known:
    """A suggested plugin or MCP server."""

    name: str
    about: str
    package: str = ""
    command: str = ""
    """For an MCP server."""

    @property
    def how(self) -> str:
        return (
            f"lathe mcp add {self.name} -- {self.command}" if self.command else f"lathe plugins install {self.package}"
        )


def known_plugins() -> list[Known]:
    text = files("lathe_resources").joinpath("known_plugins.toml").read_text(encoding="utf-8")
    return [Known(**entry) for entry in tomllib.loads(text)["known"]]
