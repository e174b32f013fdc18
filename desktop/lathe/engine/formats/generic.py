"""For a model whose template knows no tools, or none that Lathe knows: Lathe explains Hermes to it."""

from lathe.engine.formats.hermes import Hermes


class Generic(Hermes):
    """The fallback tool-call format, which the system prompt teaches."""

    name = "generic"

    @staticmethod
    def recognises(template: str) -> bool:
        return True
