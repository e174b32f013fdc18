"""The diagnostic log file and crash reporting: where Lathe failed, and never with what.

Exception messages and log arguments quote prompts, paths, addresses and keys, and no filter could find them all. So
only what is part of the program is written: a log call's literal text, exception types, and stack frames.
"""

import errno
import faulthandler
import logging
import re
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import lathe
from lathe.system.paths import Paths

LARGEST_FILE = 500_000
"""In bytes. One older file is kept."""
MOST_FRAMES = 60
MOST_CAUSES = 8
# Windows also reports COM's exceptions, whose codes start with 8, and which the program goes on to handle.
_FATAL = re.compile(r"Fatal Python error|Windows fatal exception: (?!code 0x8)")


class CrashLog:
    """A rotating log file that every Lathe process on one data folder appends to."""

    def __init__(self, paths: Paths) -> None:
        self.path = paths.data / "logs" / "lathe.log"
        self._older = self.path.with_name("lathe.1.log")
        self._native = self.path.with_name("native.log")
        self._unseen = self.path.with_name("crashed")

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Log warnings, failures on any thread, and a native crash. An exception that leaves the block is a crash."""
        with ExitStack() as stack:
            with suppress(OSError):  # a folder that cannot be written is explained by whatever needs it
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._collect_native()
                faulthandler.enable(stack.enter_context(self._native.open("ab")))
                stack.callback(faulthandler.disable)
            handler, show = _FileHandler(self), threading.excepthook

            def thread_failed(failure: threading.ExceptHookArgs) -> None:
                if isinstance(failure.exc_value, Exception):
                    self.write("ERROR A thread failed", failure.exc_value)
                show(failure)

            threading.excepthook = thread_failed
            stack.callback(setattr, threading, "excepthook", show)
            logging.getLogger("lathe").setLevel(logging.INFO)
            logging.root.addHandler(handler)
            stack.callback(logging.root.removeHandler, handler)
            try:
                yield
            except Exception as error:
                self._note_crash("CRASH", error)
                raise

    def write(self, text: str, error: BaseException | None = None) -> None:
        """``text`` must hold nothing of the user's. The file is opened for each write, so any process can rotate it."""
        lines = [f"{time.strftime('%Y-%m-%d %H:%M:%S')} Lathe {lathe.__version__} {text}", *_described(error), ""]
        with suppress(OSError):
            if self.path.stat().st_size > LARGEST_FILE:
                self.path.replace(self._older)
        with suppress(OSError), self.path.open("a", encoding="utf-8", errors="replace") as file:
            file.write("\n".join(lines))

    def read(self) -> str:
        """Both files, the older first."""
        files = filter(Path.is_file, (self._older, self.path))
        return "".join(file.read_text(encoding="utf-8", errors="replace") for file in files)

    def has_unseen_crash(self) -> bool:
        return self._unseen.exists()

    def mark_seen(self) -> None:
        self._unseen.unlink(missing_ok=True)

    def _note_crash(self, text: str, error: BaseException | None = None) -> None:
        self.write(text, error)
        with suppress(OSError):
            self._unseen.touch()

    def _collect_native(self) -> None:
        """A dying process can only append to a file that is already open, so the next one files what it left."""
        if not self._native.exists() or not (dump := self._native.read_text(encoding="utf-8", errors="replace")):
            return
        when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(self._native.stat().st_mtime))
        self._native.write_bytes(b"")
        if _FATAL.search(dump):
            without_folders = re.sub(r'File "[^"\n]*?([^"/\\\n]*[/\\]?[^"/\\\n]*)"', r'File "\1"', dump)
            self._note_crash(f"CRASH in native code at {when}\n{without_folders[-LARGEST_FILE // 5 :]}")


class _FileHandler(logging.Handler):
    def __init__(self, log: CrashLog) -> None:
        super().__init__(logging.INFO)
        self._log = log

    def emit(self, record: logging.LogRecord) -> None:
        where = f"{record.levelname} {record.module}.{record.funcName}:{record.lineno}"
        self._log.write(f"{where} {_literal_text(record)}".rstrip(), record.exc_info[1] if record.exc_info else None)
        if logging.lastResort and record.levelno >= logging.lastResort.level and self._is_alone(record):
            logging.lastResort.handle(record)  # the terminal shows what it would without this handler

    def _is_alone(self, record: logging.LogRecord) -> bool:
        logger: logging.Logger | None = logging.getLogger(record.name)
        while logger and logger.handlers in ([], [self]):
            logger = logger.parent
        return logger is None


def _literal_text(record: logging.LogRecord) -> str:
    """The message with its placeholders unfilled, if it is a constant of the function that logged it."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if (frame.f_code.co_filename, frame.f_code.co_name) == (record.pathname, record.funcName):
            return str(record.msg) if any(record.msg is constant for constant in frame.f_code.co_consts) else ""
    return ""


def _described(error: BaseException | None) -> Iterator[str]:
    """An exception and its causes: their types and frames, with no message, source text or folder."""
    waiting = [error] if error else []
    for count, each in enumerate(waiting):
        if count == MOST_CAUSES:
            return
        code = errno.errorcode.get(each.errno or 0, "") if isinstance(each, OSError) else ""
        missing = each.name or "" if isinstance(each, ImportError) else ""
        yield f"  {'from ' * bool(count)}{type(each).__module__}.{type(each).__qualname__} {code}{missing}".rstrip()
        for frame, line in list(traceback.walk_tb(each.__traceback__))[-MOST_FRAMES:]:
            yield f"    {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
        waiting += each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        waiting += filter(None, [each.__cause__ or each.__context__])
