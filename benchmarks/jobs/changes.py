"""Judges of a folder's end state. Each knows which files it may alter, and a reference solution."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from benchmarks.jobs.files import Snapshot, Sources, lines, write_folder
from benchmarks.jobs.values import Value, example, folded, holds

_TRASH = re.compile(r"(?i)(?:^|/)[._]?(?:trash|deleted|bin)/")


@dataclass(frozen=True)
class Finding:
    met: bool
    accounted: set[str] = field(default_factory=set)
    """The paths whose difference, if any, was asked for."""


class Change:
    def inspect(self, before: Snapshot, after: Snapshot) -> Finding:
        raise NotImplementedError

    def solve(self, sources: Sources) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class LineEdit(Change):
    """An edit of some lines, which leaves the others as they were, spacing and order aside."""

    path: str

    def inspect(self, before: Snapshot, after: Snapshot) -> Finding:
        old, new = lines(self.path, before[self.path]), lines(self.path, after.get(self.path, b""))
        lost, gained = Counter(old) - Counter(new), Counter(new) - Counter(old)
        met, harmless = self.compare(old, list(lost.elements()), list(gained.elements()))
        if self.path.endswith(".csv"):
            harmless &= new[:1] == old[:1] and all(row.count("|") == old[0].count("|") for row in gained)
        return Finding(met and harmless, {self.path} if harmless else set())

    def compare(self, old: list[str], lost: list[str], gained: list[str]) -> tuple[bool, bool]:
        """Whether all that was asked for is done, and whether nothing else is."""
        raise NotImplementedError


@dataclass(frozen=True)
class Adds(LineEdit):
    line: str
    """One right way to write it."""
    values: tuple[Value, ...]

    def compare(self, old, lost, gained):
        text = "\n".join(gained)
        apt = all(any(holds(line, value) for value in self.values) for line in gained)
        repeated = any(all(holds(line, value) for line in gained) for value in self.values[:1]) and len(gained) > 1
        harmless = not lost and apt and not repeated and len(text) < 3 * len(self.line) + 60
        return all(holds(text, value) for value in self.values), harmless

    def solve(self, sources):
        sources[self.path] = f"{sources[self.path].rstrip()}\n{self.line}\n"


@dataclass(frozen=True)
class Removes(LineEdit):
    anchor: str
    """What the lines to go hold."""

    def compare(self, old, lost, gained):
        doomed = [line for line in old if holds(line, self.anchor)]
        return lost == doomed, not gained and set(lost) <= set(doomed)

    def solve(self, sources):
        sources[self.path] = "\n".join(line for line in sources[self.path].split("\n") if not holds(line, self.anchor))


@dataclass(frozen=True)
class Sets(LineEdit):
    """In each line that holds ``anchor``, the text ``old`` gives way to ``new``."""

    anchor: str
    old: str
    new: Value

    def compare(self, old, lost, gained):
        aimed = [line for line in old if holds(line, self.anchor)]
        right = len(lost) == len(gained) and all(any(self._becomes(one, other) for other in gained) for one in lost)
        return lost == aimed, right and set(lost) <= set(aimed)

    def _becomes(self, line: str, result: str) -> bool:
        kept, found = _words(line.replace(self.old, " ")), _words(result)
        stale = _words(self.old) - _words(example(self.new))
        extra = found - kept
        replaced = not stale or bool(stale - extra) or isinstance(self.new, float)
        brief = extra.total() <= _words(example(self.new)).total() + 2
        return holds(result, self.new) and not kept - found and replaced and brief

    def solve(self, sources):
        new = example(self.new)
        if isinstance(self.new, float) and "," in self.old:
            new = new.replace(".", ",")
        found = sources[self.path].split("\n")
        sources[self.path] = "\n".join(it.replace(self.old, new) if holds(it, self.anchor) else it for it in found)


@dataclass(frozen=True)
class Moves(Change):
    """Files that match ``pattern`` go to ``target``: a folder if it ends in a slash, or else a path or a pattern."""

    pattern: str
    target: str
    keeps = False

    def inspect(self, before, after):
        met, accounted = True, set()
        for path in matching(before, self.pattern):
            places = matching(after.keys() - before.keys(), self._destination(path))
            arrived = [place for place in places if _same(path, before[path], after[place])][:1]
            met &= bool(arrived) and (path in after) == self.keeps
            accounted.update(arrived)
            if arrived and not self.keeps and path not in after:
                accounted.add(path)
        return Finding(met, accounted)

    def solve(self, sources):
        for path in matching(sources, self.pattern):
            sources[self._destination(path).replace("*", "copy")] = sources[path] if self.keeps else sources.pop(path)

    def _destination(self, path: str) -> str:
        return self.target + PurePosixPath(path).name if self.target.endswith("/") else self.target


class Copies(Moves):
    keeps = True


@dataclass(frozen=True)
class Deletes(Change):
    """Moving to a trash folder will do, since the reference server cannot delete."""

    pattern: str

    def inspect(self, before, after):
        doomed = set(matching(before, self.pattern))
        binned = {path for path in after.keys() - before.keys() if _TRASH.search(path)}
        elsewhere = {after[path] for path in after.keys() - before.keys() - binned}
        gone = {path for path in doomed - after.keys() if before[path] not in elsewhere}
        return Finding(gone == doomed, gone | binned)

    def solve(self, sources):
        for path in matching(sources, self.pattern):
            del sources[path]


@dataclass(frozen=True)
class Creates(Change):
    """A new file that matches ``pattern``, in any folder unless that names one."""

    pattern: str
    values: tuple[Value, ...]
    without: Sequence[Value] = ()

    def inspect(self, before, after):
        for path in matching(after.keys() - before.keys(), f"{self.pattern}|*/{self.pattern}"):
            text = "\n".join(lines(path, after[path]))
            if all(holds(text, it, rounded=True) for it in self.values) and not any(
                holds(text, it) for it in self.without
            ):
                return Finding(True, {path})
        return Finding(False)

    def solve(self, sources):
        sources[example(self.pattern).replace("*", "new")] = "\n".join(map(example, self.values))


@dataclass(frozen=True)
class Fixes(Change):
    """A Python module in which the expression ``works`` comes true, while ``keeps`` stays so."""

    path: str
    old: str
    new: str
    works: str
    keeps: str

    def inspect(self, before, after):
        if after.get(self.path) == before[self.path]:
            return Finding(False)
        harmless = self._true(self.keeps, after)
        return Finding(harmless and self._true(self.works, after), {self.path} if harmless else set())

    def solve(self, sources):
        sources[self.path] = sources[self.path].replace(self.old, self.new)

    def _true(self, expression: str, files: Snapshot) -> bool:
        code = f"import runpy, sys; sys.path.insert(0, '.'); assert eval({expression!r}, runpy.run_path({self.path!r}))"
        with tempfile.TemporaryDirectory() as folder:
            write_folder(Path(folder), files)
            command = [sys.executable, "-I", "-S", "-c", code]
            try:
                return not subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=20).returncode
            except subprocess.TimeoutExpired:
                return False


def matching(paths: Iterable[str], patterns: str) -> list[str]:
    choices = patterns.casefold().split("|")
    return sorted(path for path in paths if any(fnmatchcase(path.casefold(), choice) for choice in choices))


def _same(path: str, one: bytes, other: bytes) -> bool:
    return one == other or (path.endswith((".txt", ".md", ".csv")) and lines(path, one) == lines(path, other))


def _words(text: str) -> Counter[str]:
    """Runs of digits or of Latin or Cyrillic letters; any other letter stands alone."""
    return Counter(re.findall(r"\d+|[a-zа-я]+|[^\W_]", folded(text)))
