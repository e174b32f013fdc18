"""Continuous batching: the replies in progress share each forward pass, and prompts are read in slices between them.

Each reply has its own sequence, grammar, drafts and sampler, so company changes only its speed, and its rounding.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from typing import Any

from lathe.core.events import Status
from lathe.engine.cache.kv_cache import Feed, cells_used, process_together, shared_length
from lathe.engine.cache.prefill import LEAST_SAVED
from lathe.engine.cache.slots import Slots
from lathe.engine.cancellation import Stopped
from lathe.engine.decoding.jobs import Job, ReplyJob
from lathe.engine.decoding.speculation import LONGEST_DRAFT
from lathe.engine.errors import ComputeError
from lathe.engine.llama.context import MOST_OUTPUTS

ALONE_SECONDS = 5.0
"""How long after requests last overlapped the context goes back to one sequence."""
RESERVED_TOKENS = 256
"""A job starts only if every reply then has room to grow by as much."""
BACKGROUND_SHARE = 0.1
"""The time for decoding, to that for reading prompts, unless a chat is being written: then they are equal.

Reading first fills the passes, which finishes the whole queue soonest.
"""


class Scheduler:
    """Admits jobs to slots, chats first and otherwise in order, and preempts the newest when the KV cache is full."""

    def __init__(self, slots: Slots, before_pass: Callable[[], None]) -> None:
        self._slots, self._before_pass = slots, before_pass
        self._waiting: list[Job[Any]] = []
        self._running: list[Job[Any]] = []
        self._full = False
        """Nothing more can start until a job comes or goes."""
        self._overlapped = 0.0
        self._owed = 0.0
        """Seconds of decoding, before the next slice of a prompt."""

    @property
    def busy(self) -> bool:
        return bool(self._running or self._waiting)

    def add(self, job: Job[Any]) -> None:
        self._waiting.append(job)
        self._full = False

    def advance(self, interrupted: Callable[[], bool] = lambda: False) -> None:
        """Make one pass. A job that is alone reads on until ``interrupted``.

        A job's own failure ends that job. Whatever is raised here concerns them all.
        """
        for job in [job for job in (*self._running, *self._waiting) if job.stop.is_set]:
            self._end(job).set_exception(Stopped())
        if len(self._running) > 1:
            self._overlapped = time.monotonic()
        elif len(self._running) + len(self._waiting) == 1 and time.monotonic() > self._overlapped + ALONE_SECONDS:
            self._slots.narrow()
        if self._waiting:
            self._admit()
        self._make_room()
        readers = [job for job in self._running if job.reading]
        writers = [job for job in self._running if isinstance(job, ReplyJob) and not job.reading]
        if not (readers and writers):
            self._owed = 0.0
        started = time.perf_counter()
        if readers and self._owed <= 0:
            readers.sort(key=lambda job: (not job.interactive, _unread(job)))
            if not self._read_together(readers):
                self._read(readers[0], interrupted)
            share = 1 if any(job.interactive for job in writers) else BACKGROUND_SHARE
            self._owed += share * (time.perf_counter() - started) * bool(writers)
        elif writers:
            self._decode(writers)
            self._owed -= time.perf_counter() - started
        for job in [job for job in self._running if job.over]:
            with self._isolated(job):
                self._slots.make_room(self._growth(0))  # for the forced tokens that end it
                result = job.finish()
                self._end(job).set_result(result)

    def abort(self, error: Exception) -> None:
        for job in (*self._running, *self._waiting):
            self._end(job).set_exception(error)

    def _read(self, job: Job[Any], interrupted: Callable[[], bool]) -> None:
        with self._isolated(job):
            with closing(job.slot.passes(job.prompt, job.stop, job.report, short=len(self._running) > 1)) as passes:
                logits = next(passes)
                while not logits.size and len(self._slots.all) == 1 and not interrupted():
                    logits = next(passes)
            if logits.size:
                job.prefilled(logits)

    def _read_together(self, jobs: list[Job[Any]]) -> bool:
        """Whether the first jobs' prompts were short enough to end in one pass, after which they decode in step."""
        room = min(jobs[0].slot.shared_pass(), self._slots.context.batch_size)
        feeds: dict[Job[Any], Feed] = {}
        for job in jobs[:MOST_OUTPUTS] if len(jobs) > 1 else ():
            if not (feed := job.slot.last_feed(job.prompt, room)):
                break
            feeds[job], room = feed, room - len(feed.tokens)
        if len(feeds) < 2:
            return False
        self._before_pass()
        order = sorted(feeds, key=lambda job: job.slot.kv_cache.sequence)
        rows = [
            logits.copy() for logits in process_together([feeds[job] for job in order])
        ]  # scoring makes more passes
        for job, logits in zip(order, rows, strict=True):
            with self._isolated(job):
                job.prefilled(logits)
        return True

    def _decode(self, jobs: list[ReplyJob]) -> None:
        self._before_pass()
        feeds: dict[ReplyJob, Feed] = {}
        for job in sorted(jobs, key=lambda job: job.slot.kv_cache.sequence):  # recurrent models batch only in order
            with self._isolated(job):
                feeds[job] = job.decoder.feed(job.slot.kv_cache, len(jobs))
        for job, rows in zip(feeds, process_together(list(feeds.values())) if feeds else (), strict=True):
            with self._isolated(job):
                job.decoder.verify(job.slot.kv_cache, rows)

    def _admit(self) -> None:
        slots = self._slots
        self._waiting.sort(key=lambda job: not job.interactive)
        while self._waiting and not self._full:
            job = self._waiting[0]
            if self._running and not (len(self._running) < slots.most and self._fits(job) and slots.widen()):
                self._full = True
                break
            if self._running:
                self._overlapped = time.monotonic()
            if any(_is_reading_start_of(job, other) for other in self._running):
                break
            job.slot = slots.choose(job.prompt)
            slots.busy.add(job.slot)
            self._running.append(self._waiting.pop(0))
            with self._isolated(job):
                job.start(slots)
        for job in self._waiting:
            if not job.waited:
                job.waited = True
                job.report(Status(f"Waiting for {job.name}"))

    def _fits(self, job: Job[Any]) -> bool:
        """Beside the running jobs, sharing what start it can with one of them."""
        caches = [other.slot.kv_cache for other in self._running]
        shared = max(_shareable(job, other) for other in self._running)
        wanted = cells_used(caches) + self._growth(RESERVED_TOKENS) + job.reach(RESERVED_TOKENS) - shared
        return wanted <= self._slots.context.size

    def _make_room(self) -> None:
        """For all that the running jobs may add before this is called again. The first one always has room."""
        while not self._slots.make_room(self._growth(LONGEST_DRAFT)) and len(self._running) > 1:
            job = min(reversed(self._running), key=lambda job: job.interactive)
            self._end(job)
            job.preempt()
            job.waited, self._full = False, True
            self._waiting.insert(0, job)

    def _growth(self, ahead: int) -> int:
        cells = 0
        for job in self._running:
            cache = job.slot.kv_cache
            cells += job.reach(ahead) - len(cache.tokens)
            if job.reading and job.prompt.pictures:  # reading one ends the sharing
                cells += max(cache.sharing.values(), default=0)
        return cells

    def _end(self, job: Job[Any]) -> Future[Any]:
        """Take a job off its list, and give its future to be settled."""
        if job in self._running:
            self._running.remove(job)
            self._slots.release(job.slot)
        else:
            self._waiting.remove(job)
        self._full = False
        return job.future

    @contextmanager
    def _isolated(self, job: Job[Any]) -> Iterator[None]:
        try:
            yield
        except ComputeError:
            raise
        except Exception as error:
            self._end(job).set_exception(error)


def _unread(job: Job[Any]) -> int:
    return len(job.prompt.tokens) - len(job.slot.kv_cache.tokens)


def _shareable(job: Job[Any], other: Job[Any]) -> int:
    """How much of its prompt a job can borrow from a running one, once that has read its own."""
    shared = shared_length(job.prompt.tokens[:-1], other.prompt.tokens)
    if other.slot.kv_cache.needs_checkpoints:
        return other.prompt.prefix_end if shared >= other.prompt.prefix_end else 0
    return shared


def _is_reading_start_of(job: Job[Any], other: Job[Any]) -> bool:
    """Whether to wait and borrow. A long start is waited for to its end, so that it is stored once."""
    shareable = _shareable(job, other) if other.reading else 0
    return shareable >= LEAST_SAVED and shareable > len(other.slot.kv_cache.tokens)
