"""Asking the worker thread to stop, even in the middle of a forward pass."""

import ctypes


class Stopped(Exception):
    """Unwinds the worker's job once no one waits for it."""


class Stop:
    """A flag that C can read too: the string at ``address`` is empty until it is set."""

    def __init__(self) -> None:
        self._flag = ctypes.create_string_buffer(2)
        self.address = ctypes.addressof(self._flag)

    def set(self) -> None:
        self._flag.value = b"!"

    @property
    def is_set(self) -> bool:
        return bool(self._flag.value)

    def check(self) -> None:
        if self.is_set:
            raise Stopped
