"""A child of ``benchmarks.window``: opens a bare Qt window or Lathe's, and prints each stage as it is reached."""

import sys


def bare() -> None:
    from PySide6.QtWidgets import QApplication, QMainWindow

    class Window(QMainWindow):
        def paintEvent(self, event: object) -> None:
            print("shown", flush=True)

    application = QApplication([])
    window = Window()
    window.resize(1120, 780)
    window.show()
    application.exec()


def lathe() -> None:
    """The ``lathe`` program itself. The prints go in at the last moment, so that it imports in its usual order."""
    from lathe.__main__ import main
    from lathe.ui import requirements

    check = requirements.check
    requirements.check = lambda: (check(), announce_stages())
    main()


def announce_stages() -> None:
    from lathe.ui.window import MainWindow

    start = MainWindow.start

    async def announced(window: MainWindow) -> None:
        print("shown", flush=True)  # it is called after the first paint
        await start(window)
        print("ready", flush=True)

    MainWindow.start = announced


if __name__ == "__main__":
    {"bare": bare, "lathe": lathe}[sys.argv.pop()]()
