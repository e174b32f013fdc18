"""Adapting the number of CPU threads to the load from other programs.

llama.cpp's threads wait for each other hundreds of times in a pass, so one thread without a processor stalls
them all, and makes a pass many times slower than it would be without that thread.
"""

from lathe.engine.llama.context import LlamaContext
from lathe.engine.loading.placement import Tuning
from lathe.system.hardware import Crowd

_LOOK_SECONDS = 0.3


class ThreadBalancer:
    """Chooses the thread count for decoding, so that a busy machine is not oversubscribed."""

    def __init__(self, context: LlamaContext, tuning: Tuning, *, fixed: bool) -> None:
        self._context, self._tuning, self._fixed = context, tuning, fixed
        self._crowd = Crowd()

    def resume(self) -> None:
        """What ran while the model was idle, such as a tool, says nothing about now."""
        self._crowd = Crowd()

    def adjust(self) -> None:
        if not self._fixed and self._crowd.seconds > _LOOK_SECONDS:
            free = max(1, round(self._crowd.free_processors()))
            self._context.use_threads(min(free, self._tuning.threads), min(free, self._tuning.batch_threads))
            self._crowd = Crowd()
