import threading
import weakref

from PySide6.QtCore import QObject

from lathe.system.threads import in_thread
from lathe.ui.collector import Collector


async def test_garbage_that_a_worker_makes_is_freed_on_the_windows_thread(ui):
    owner, freed_on = QObject(), []
    Collector(owner)

    def litter():
        for _ in range(5000):
            cycle = threading.Event()
            cycle.itself = cycle
            weakref.finalize(cycle, lambda: freed_on.append(threading.current_thread()))

    await in_thread(litter)
    await ui.until(lambda: freed_on)
    assert set(freed_on) == {threading.main_thread()}
