"""For a model whose template knows no tools, or none that Lathe knows: Lathe explains Hermes to it."""

from types import MappingProxyType

from lathe.engine.formats.hermes import Hermes

_FRAMES = {
    "<seed:think>": ("<seed:think>", "</seed:think>"),
    "<mm:think>": ("<mm:think>", "</mm:think>"),
    "<ifm|think>": ("<ifm|think>", "</ifm|think>"),
    "<|inner_prefix|>": ("<|inner_prefix|>", "<|inner_suffix|>"),
    ":opensource": ("<think:opensource>", "</think:opensource>"),
    "[BEGIN FINAL RESPONSE]": ("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]", "[END FINAL RESPONSE]"),
    "<|START_THINKING|>": (
        *("<|START_THINKING|>", "<|END_THINKING|>"),
        *("<|START_TEXT|>", "<|END_TEXT|>", "<|START_RESPONSE|>", "<|END_RESPONSE|>"),
    ),
    "<|end_of_msg|>": (
        *("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
        *("<|open|>response<|sep|>", "<|close|>response<|sep|>", "<|close|>message<|sep|>"),
    ),
    "to=self": ("to=self<|message|>", "<|eom|>", "<|start|>assistant", "to=user<|message|>"),
    "<|content_thinking|>": ("<|content_thinking|>", "<|end_message|>", "<|message_model|>", "<|content_text|>"),
    "assistant<|think|>": ("<|think|>", "<|end|>", "<|begin|>assistant", "<|content|>"),
}
"""By a sign of it in the template: how a family opens and closes its thinking, and what else surrounds an answer."""


class Generic(Hermes):
    """The fallback tool-call format, which the system prompt teaches. The model keeps its own way of thinking."""

    name = "generic"

    def __init__(self, template: str = "") -> None:
        super().__init__(template)
        opener, closer, *hidden = next((frame for sign, frame in _FRAMES.items() if sign in template), self.thinking)
        self.thinking, self.silent = (opener, closer), MappingProxyType({**self.silent, **dict.fromkeys(hidden, "")})

    @staticmethod
    def recognises(template: str) -> bool:
        return True
