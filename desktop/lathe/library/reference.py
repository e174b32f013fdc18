"""What someone typed or pasted to name a model on the hub."""

import os
import re
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote

from lathe.core.errors import ModelError

_HUB_HOSTS = r"https?://(?:www\.)?(?:huggingface|hf)\.co/|(?:www\.)?(?:huggingface|hf)\.co/|hf://"
_REFERENCE = re.compile(
    r"""(?P<repo>\w[\w.-]{0,95}/\w[\w.-]{0,95})
        (?: :(?P<choice>.+)
          | /(?:blob|resolve|tree)/(?P<revision>[^/]+)(?:/(?P<path>.+))?
          | /(?P<file>.+\.gguf)
        )?""",
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)


def endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


@dataclass(frozen=True, slots=True)
class Reference:
    """A parsed ``OWNER/REPO[:QUANT]``, or a Hugging Face URL."""

    repo: str
    choice: str = ""
    """A quantisation, a file or a folder. Empty leaves the choice to Lathe."""
    revision: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Reference":
        """``OWNER/REPO[:QUANT]``, or the address of a repository or of a file in it."""
        address, _, query = text.strip(" \t\r\n\"'<>\u00a0\u200b\ufeff").partition("#")[0].partition("?")
        rest = re.sub(f"^(?:{re.escape(endpoint())}/|{_HUB_HOSTS})", "", address, flags=re.IGNORECASE)
        if not (match := _REFERENCE.fullmatch(rest.rstrip("/"))):
            raise ModelError(
                f"{text[:200]!r} does not name a model on the hub. Give OWNER/REPO, OWNER/REPO:QUANT, "
                f"or an address under {endpoint()}."
            )
        shown = parse_qs(query).get("show_file_info", [""])[0]
        choice = match["choice"] or match["path"] or match["file"] or shown
        return cls(match["repo"], unquote(choice).strip(), match["revision"] and unquote(match["revision"]))
