"""For a model whose template knows no tools, or none that Lathe knows: Lathe explains Hermes to it."""

from lathe.engine.formats.hermes import Hermes


class Generic(Hermes):
    name = "generic"

    @staticmethod
    def recognises(template: str) -> bool:
        return True
