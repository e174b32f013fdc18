"""How each family of models writes tool calls. A new family is one module, and one entry here."""

from lathe.core.errors import ModelError
from lathe.engine.formats.base import Format
from lathe.engine.formats.gemma4 import Gemma4
from lathe.engine.formats.generic import Generic
from lathe.engine.formats.glm import Glm
from lathe.engine.formats.harmony import Harmony
from lathe.engine.formats.hermes import Hermes
from lathe.engine.formats.invoke import Dsml, MiniMax
from lathe.engine.formats.lfm import Lfm
from lathe.engine.formats.llama3 import Llama3
from lathe.engine.formats.mistral import Mistral
from lathe.engine.formats.qwen_xml import QwenXml
from lathe.engine.formats.sections import DeepSeek, Kimi

_IN_ORDER: tuple[type[Format], ...] = (
    *(Gemma4, Harmony, Mistral, Lfm, Glm, Dsml, DeepSeek, Kimi, MiniMax),
    *(QwenXml, Hermes, Llama3, Generic),
)
FORMATS = {family.name: family for family in _IN_ORDER}


def choose_format(template: str, name: str | None = None) -> Format:
    """The named format, or else the first that recognises the template."""
    if name in (None, "", "auto"):
        return next(family for family in _IN_ORDER if family.recognises(template))(template)
    if name not in FORMATS:
        raise ModelError(f"There is no call format {name!r}. Choose from: auto, {', '.join(FORMATS)}.")
    return FORMATS[name](template)
