"""Failures that Lathe expects. Each message is fit to show as it is, and names the cause."""


class LatheError(Exception):
    """The base of every expected failure."""


class SettingsError(LatheError):
    """A settings file, or an option, cannot be used."""


class ModelError(LatheError):
    """A model cannot be found, loaded or run."""


class ContextError(ModelError):
    """A request does not fit in the model's context."""


class ToolError(LatheError):
    """A call failed. The model reads the message, so keep it short and say how to put it right."""


class Denied(ToolError):
    """A call was refused. Raise it from ``before_call`` to refuse one yourself."""


def describe(error: BaseException) -> str:
    """Any failure in one message. An unexpected one is named by its type too."""
    return str(error) if isinstance(error, LatheError) else f"{type(error).__name__}: {error}".removesuffix(": ")
