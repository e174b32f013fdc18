"""The files and lines that an edit may be about, with the features of their fit."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from lathe.app.grounding.evidence import is_code, same_stem
from lathe.app.grounding.proposals.clues import Clues
from lathe.app.grounding.proposals.proposal import Features
from lathe.app.grounding.spans import BULLET, OPEN_BOX, field_separator, values
from lathe.core.words import words

MOST_FILES = 4
MOST_LINES = 4
MOST_READ = 3000
"""Of a longer file's lines, those that fit the request best."""


@dataclass(frozen=True)
class Line:
    text: str
    features: Features


@dataclass
class Target:
    """A file that may be edited."""

    clues: Clues
    name: str

    @cached_property
    def every(self) -> list[str]:
        """Its lines that are not blank."""
        return [it.strip() for it in self.clues.evidence.survey.text(self.name).split("\n") if it.strip()]

    @property
    def has_header(self) -> bool:
        return self.name.lower().endswith((".csv", ".tsv"))

    @cached_property
    def separator(self) -> str | None:
        return field_separator(self.every, header=self.has_header)

    @cached_property
    def places(self) -> set[int]:
        """Of the request's tokens that are in its path."""
        return self.clues.request.places(self.name)

    @cached_property
    def features(self) -> Features:
        evidence, path = self.clues.evidence, PurePosixPath(self.name)
        named, subjects = evidence.shared(path.stem), evidence.subjects
        passages = [it for it in evidence.survey.passages if evidence.survey.name(it.path) == self.name]
        others = [it for it in subjects if it != self.name]
        fit = len(evidence.shared(self.name))
        return {
            "naming": min(evidence.naming(self.name), 1),
            "spelled": evidence.naming(self.name) == 2,
            "size of the naming": _size(named),
            "another is named better": any(evidence.naming(it) > evidence.naming(self.name) for it in others),
            "another path shares more": any(evidence.shared(it) > evidence.shared(self.name) for it in others),
            "path shares nothing": not fit,
            "nothing points to it": not (evidence.naming(self.name) or self.name in evidence.recent),
            "another is spelled": any(evidence.naming(it) == 2 for it in others),
            "folder is named": len(path.parts) > 1 and evidence.naming(str(path.parent)) >= 1,
            "title is named": _size(evidence.shared("".join(self.every[:1])) - named),
            "fit beside the best": subjects[self.name] / max(subjects.values()),
            "fits best": self.name == next(iter(subjects)),
            "coverage": max((it.coverage for it in passages), default=0),
            "recent": self.name in evidence.recent,
            "another is recent": bool(evidence.recent) and self.name not in evidence.recent,
            "table": self.has_header,
            "records": bool(self.separator),
            "code": is_code(path),
            "document": path.suffix.lower() == ".docx",
            "list": not self.separator and sum(map(len, self.every)) < 40 * len(self.every),
            "few lines": len(self.every) < 3,
            "many lines": len(self.every) > 30,
        }

    @cached_property
    def lines(self) -> list[Line]:
        """Those that fit the request best, or the one before it. A short file's others follow."""
        evidence = self.clues.evidence
        body = list(dict.fromkeys(self.every[self.has_header :]))
        body = [it for it in body if not (it.startswith("#") and self.name.lower().endswith(".md"))]
        body = body if len(body) <= MOST_READ else evidence.lines(self.name, share=0, most=MOST_READ)
        counts = Counter(word for line in body for word in {*words(line)})
        named, before = evidence.shared(PurePosixPath(self.name).stem), evidence.of(evidence.earlier)

        def weight(shared: set[str]) -> float:
            return sum(min(len(it.encode()), 7) ** 2 / 49 / counts[it] / (1 + 4 * (it in named)) for it in shared)

        fits = {line: (weight(evidence.shared(line)), weight(before.shared(line))) for line in body}
        ranked = sorted(body, key=lambda line: -sum(fits[line]))
        found = []
        for line in ranked[:MOST_LINES]:
            rival = max((sum(fits[it]) for it in ranked[:2] if it != line), default=0)
            found.append(Line(line, self._line_features(line, *fits[line], rival, counts)))
        return found

    def _line_features(self, line: str, fit: float, earlier: float, rival: float, counts: Counter[str]) -> Features:
        evidence, request = self.clues.evidence, self.clues.request
        own = words(BULLET.sub("", line))
        shared = {it for it in evidence.shared(line) if len(it.encode()) > 3 or len(own) < 3}
        shared -= {*words(self.name)}
        unexplained = {*range(len(request.tokens))} - self.places - request.places(line)
        key = words(BULLET.sub("", line).partition(self.separator or "\n")[0])
        names = [word for it in request.tokens if it.is_name for word in words(it.text)]
        return {
            "line fit": math.log1p(fit),
            "line fit to the request before": math.log1p(earlier),
            "line lead": math.tanh(2 * (fit + earlier - rival)),
            "line is tied": abs(fit + earlier - rival) < 0.05,
            "line has a word of its own": any(counts[it] == 1 for it in shared),
            "line shares nothing": not shared and earlier < 0.3,
            "share of the line": len(shared) / max(len({*own}), 1),
            "key is named": bool(key) and {*key} <= evidence.shared(line),
            "start is named": bool(shared & {*own[:1]}),
            "line has a given name": any(same_stem(a, b) for a in names for b in own),
            "line has a given value": bool({*values(line)} & {*values(request.text)}),
            "line is the first": line == self.every[0],
            "a name is not in the line": any(request.tokens[at].is_name for at in unexplained),
            "a value is not in the line": any(request.tokens[at].is_value for at in unexplained),
            "new value odds outside the line": self.clues.new_value.share(unexplained),
            "line has an open box": OPEN_BOX in line,
            "line is long": len(own) > 8,
        }


def targets(clues: Clues) -> list[Target]:
    evidence = clues.evidence
    readable = [name for name in list(evidence.subjects)[: 2 * MOST_FILES] if evidence.is_readable(name)]
    return [Target(clues, name) for name in readable[:MOST_FILES]]


def _size(shared: set[str]) -> float:
    return min(sum(size for it in shared if (size := len(it.encode())) > 3) / 10, 1.5)
