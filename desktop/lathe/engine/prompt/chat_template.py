"""A model's own chat template, run in Jinja's sandbox."""

import datetime
import json
from collections.abc import Callable
from typing import Any, NoReturn

from jinja2 import TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import SandboxedEnvironment

from lathe.core.errors import ModelError

CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant{{ '\n' }}"
)
PLAIN = (
    "{% for message in messages %}{{ message.role | title }}: {{ message.content }}"
    "{{ eos_token if message.role == 'assistant' }}\n\n{% endfor %}Assistant:"
)


class _Generation(Extension):
    """``{% generation %}`` marks the model's own words for training. Here it does nothing."""

    tags = {"generation"}  # noqa: RUF012 - Jinja's own attribute

    def parse(self, parser: Parser) -> list[nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Jinja's own filter sorts keys and escapes HTML, which is not what models were trained on."""
    return json.dumps(
        value, ensure_ascii=False, indent=indent, separators=separators, sort_keys=sort_keys, default=list
    )


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


class ChatTemplate:
    """A GGUF's Jinja chat template, rendered in a sandbox. It may change the lists that it is given."""

    def __init__(self, source: str, bos: str, eos: str) -> None:
        environment = SandboxedEnvironment(trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, _Generation])
        environment.filters["tojson"] = _to_json
        constants = {"raise_exception": _refuse, "bos_token": bos, "eos_token": eos, "add_generation_prompt": True}
        try:
            self._template = environment.from_string(source, constants)
        except TemplateError as error:
            raise ModelError(f"The model's chat template cannot be read: {error}") from error

    def render(self, date: datetime.date, /, **variables: Any) -> str:
        today: Callable[[str], str] = date.strftime
        try:
            return self._template.render({"strftime_now": today, "date_string": today("%d %b %Y"), **variables})
        except (TemplateError, TypeError, ValueError, LookupError, ArithmeticError, RecursionError) as error:
            raise ModelError(f"The model's chat template refused this chat: {error}") from error

    def shows(self, text: str, **variables: Any) -> bool:
        """Whether the template takes these variables and writes ``text``."""
        try:
            return text in self.render(datetime.date.today(), **variables)
        except ModelError:
            return False
