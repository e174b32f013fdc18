"""Which files and lines a request is about, judged by the words that they share with it, in any script."""

import mimetypes
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from os.path import commonprefix
from pathlib import Path, PurePath, PurePosixPath

from lathe.app.grounding.classifier import LONGEST_REQUEST
from lathe.app.grounding.intent import FileKind
from lathe.app.grounding.spans import QUOTED
from lathe.app.grounding.survey import Survey
from lathe.core.messages import Attachment
from lathe.core.ranking import TextRanker
from lathe.core.words import matching_words, words
from lathe.documents.reader import can_extract
from lathe.tables.schema import is_table

_READ_ONLY = (".pdf", ".xlsx", ".xls", ".ods", ".odt", ".pptx", ".epub", ".eml", ".parquet", ".sqlite", ".db", ".zip")
_CODE = (".py", ".js", ".ts", ".sh", ".toml", ".ini", ".json", ".yaml", ".yml", ".cfg", ".conf")
_KINDS: dict[FileKind, tuple[str, ...]] = {
    "pdf": (".pdf",),
    "document": (".docx", ".doc", ".odt"),
    "archive": (".zip", ".7z", ".rar", ".gz", ".tgz", ".tar"),
}
_FILE_NAME = re.compile(r"(?<![\w@.])[\w\-/]*(?:\.[\w-]+)*\.[A-Za-z][A-Za-z0-9]{1,11}(?![A-Za-z0-9(@])")
_IDENTIFIER = re.compile(r"\b(?:[A-Za-z]\w*_\w+\b(?!\.\w)|\w+(?=\(\)))", re.ASCII)
_ASKS = re.compile(r"[?？؟]\W*$")
_CLAUSE_END = re.compile(r"[,;.:?!]\s+|[，；。：？！]")
_RANGE = re.compile(r"(?<![\d-])(\d\d?) ?[-–~〜～] ?(\d\d?)(?![\d-])")


def is_editable(path: PurePath) -> bool:
    """Whether its type is one whose lines Lathe can change."""
    kind = mimetypes.guess_type(path.name)[0] or ""
    return path.suffix.lower() not in _READ_ONLY and not kind.startswith(("image/", "audio/", "video/"))


def is_code(path: PurePath) -> bool:
    return path.suffix.lower() in _CODE


def is_of_kind(kind: FileKind, name: str) -> bool:
    if kind == "table":
        return is_table(name)
    return name.lower().endswith(_KINDS.get(kind, ())) or (mimetypes.guess_type(name)[0] or "").startswith(f"{kind}/")


def same_stem(one: str, other: str) -> bool:
    """Whether two words differ only in a short ending, as the forms of a word do, or one is a compound of the other."""
    shared = len(commonprefix([one, other]))  # noqa: RUF071
    short, long = sorted((len(one), len(other)))
    if one == other or any(map(str.isdigit, one + other)):
        return one == other
    least = 4 if one.isascii() else 3  # short words of other alphabets have endings too
    compound = short > 5 and min(one, other, key=len)[:-1] in max(other, one, key=len)
    return shared >= max(least, short - 2, long - 3) or (shared == short == 3 and long == 4) or compound


@dataclass
class Evidence:
    """Lexical matches between one request and a surveyed workspace."""

    survey: Survey
    request: str
    earlier: str = ""
    """The request before this one, which a follow-up leaves unsaid."""
    recent: tuple[str, ...] = ()
    """The files that the turn before was about."""

    attached: tuple[Attachment, ...] = ()
    """To this request, or to one just before it."""
    _known: dict[str, bool] = field(default_factory=dict, init=False)

    def of(self, request: str) -> "Evidence":
        return replace(self, request=request)

    @property
    def asks(self) -> bool:
        return bool(_ASKS.search(self.request))

    @property
    def is_pasted(self) -> bool:
        """Whether it comes with a text of its own."""
        return bool(self.attached) or len(self.request) > LONGEST_REQUEST

    @cached_property
    def splits(self) -> list[tuple[str, str]]:
        """Each way to part the request at a punctuation mark, into two that are long enough to ask for something."""
        pairs = [(self.request[: it.start()], self.request[it.end() :]) for it in _CLAUSE_END.finditer(self._unquoted)]
        return [pair for pair in pairs if min(map(_size, pair)) > 15]

    @cached_property
    def clauses(self) -> list[str]:
        """The parts between punctuation marks that are long enough to ask for something."""
        return [part for part in _CLAUSE_END.split(self._unquoted) if _size(part) > 15]

    @cached_property
    def files(self) -> list[str]:
        return [name for name in self.survey.files if not name.endswith("/")]

    @cached_property
    def new_names(self) -> list[str]:
        """File names in the request that are not those of any file."""
        known = "\n".join(self.files).casefold()
        found = _FILE_NAME.findall(self.request)
        return [it for it in found if not re.search(rf"(?<![a-z0-9]){re.escape(it.casefold())}$", known, re.MULTILINE)]

    def naming(self, name: str) -> float:
        """How much of a file's name the request holds, from 0 to 1, or 2 if it spells it out."""
        path = PurePosixPath(name)
        if path.name.casefold() in self._spelled:
            return 2
        stem = set(words(path.stem))
        shared = stem & self.shared(path.stem)
        if max(map(_size, shared), default=0) < 4 and 3 * sum(map(_size, shared)) <= sum(map(_size, stem)):
            return 0  # an article or the like
        return len(shared) / len(stem)

    @cached_property
    def subjects(self) -> dict[str, float]:
        """How well each file fits the request, by its name and its text, the best first."""
        best = max((passage.score for passage in self.survey.passages), default=1)
        scores: dict[str, float] = defaultdict(float)
        for passage in reversed(self.survey.passages):
            scores[self.survey.name(passage.path)] = passage.score / best
        for name in self.files:
            if naming := self.naming(name):
                scores[name] += naming
        identifiers = _IDENTIFIER.findall(self.request)
        for path in {it.path for it in self.survey.passages if any(name in it.text for name in identifiers)}:
            scores[self.survey.name(path)] += 2  # as if it were spelled out
        for name in self.recent:
            scores[name] += 0.9
        return {it: scores[it] for it in sorted(scores, key=lambda name: -scores[name]) if it in self.files}

    @cached_property
    def editable(self) -> list[str]:
        """The files of text that the request may be about, the likeliest first, less any that fit poorly."""
        least = 0.3 * max(self.subjects.values(), default=0)
        return [name for name, score in self.subjects.items() if score >= least and self.is_writable(name)]

    def is_readable(self, name: str) -> bool:
        return can_extract(Path(name))

    def is_writable(self, name: str) -> bool:
        return self.is_readable(name) and not name.lower().endswith(_READ_ONLY)

    def lines(self, name: str, text: str | None = None, share: float = 0.6, most: int = 3) -> list[str]:
        """A file's lines that fit the request, down to a share of the best fit. Its name and headers do not count."""
        text = self.survey.text(name) if text is None else text
        lines = list(dict.fromkeys(line.strip() for line in text.split("\n") if line.strip()))
        headers = {*lines[:1]} if name.lower().endswith((".csv", ".tsv")) else set()
        lines = [it for it in lines if it not in headers and not (it.startswith("#") and name.endswith(".md"))]
        wanted = {it for it in words(f"{self.request} {self.earlier}") if _is_telling(it) or it.isdigit()}
        wanted -= matching_words(" ".join(wanted), name)
        found = TextRanker(([line] for line in lines), (1,)).rank(" ".join(sorted(wanted)))
        return [lines[match.row] for match in found[:most] if match.score >= share * found[0].score]

    def repeated_words(self, name: str, line: str) -> set[str]:
        """The words of a file's line that the request has too, less short ones and those of the file's name."""
        shared = self.shared(line) - matching_words(line, PurePosixPath(name).stem)
        return {it for it in shared if _size(it) > 3 or len(words(line)) < 3 or it.title() in self.request[1:]}

    def named_folders(self) -> list[str]:
        """The folders that the request names, and the new ones that it spells out under them."""
        spelled = [it.strip("/") for it in re.findall(r"[\w-]+(?:/[\w-]+)+(?![\w.-]*\.\w)", self.request)]
        return spelled or [it for it in self.survey.folders if self.naming(it) >= 1]

    def groups(self, *, moving: bool = False, widely: bool = False) -> list[list[str]]:
        """The files whose paths fit the request, the best first, grouped by the words that they share with it.

        Unless ``widely``, a file is left out when another shares all of its words and more.
        """
        if (spelled := [[name] for name in self.files if self.naming(name) == 2]) and not widely:
            return spelled
        shared: dict[frozenset[str], list[str]] = defaultdict(list)
        for name in self.files:
            if any(map(_is_telling, common := self.shared(name))):
                shared[frozenset("0" if it in self._counted else it for it in common)].append(name)
        if widely:  # a lone short word, such as an article, says nothing beside a better match
            strong = [it for it in shared if len("".join(it).encode()) > 3]
            return [sorted(shared[it]) for it in sorted(strong or shared, key=len, reverse=True)]
        best = [it for it in shared if not any(it < other for other in shared)]
        if moving:  # a file that matches only by its folder may just be where the others should go
            sizes = {it: max(map(_size, it & {*words(PurePosixPath(shared[it][0]).name)}), default=0) for it in best}
            own = [it for it in best if sizes[it] > 3] or [it for it in best if sizes[it] > 2]
            best = own or best
        asked = set(self._words)
        weights = {it: sum(min(len(word.encode()), 6) * (1 + (word in asked)) for word in it) for it in best}
        best.sort(key=lambda it: -weights[it])
        return [sorted(shared[it]) for it in best if weights[it] >= 0.7 * weights[best[0]] or (moving and not own)]

    def wildcards(self, group: list[str]) -> dict[str, list[str]]:
        """Patterns that each stand for exactly the group's files of one folder and type."""
        alike: dict[tuple[PurePosixPath, str], list[PurePosixPath]] = defaultdict(list)
        for path in map(PurePosixPath, group):
            alike[path.parent, path.suffix].append(path)
        found = {}
        for (folder, suffix), paths in alike.items():
            start = re.sub(r"[\W\d_]+$", "", commonprefix([path.stem for path in paths]))  # noqa: RUF071
            inner = [f"*{word}*" for word in sorted(set.intersection(*(set(words(path.stem)) for path in paths)))]
            beside = [path for path in map(PurePosixPath, self.files) if path.parent == folder]
            for stem in ("*", f"{start}*", *inner) if len(paths) > 1 else ():
                if {it for it in beside if fnmatchcase(it.name.casefold(), (stem + suffix).casefold())} == {*paths}:
                    found[str(folder / (stem + suffix))] = list(map(str, paths))
                    break
        return found

    @cached_property
    def _unquoted(self) -> str:
        """The request with what it quotes blanked out, letter for letter."""
        return QUOTED.sub(lambda it: "_" * len(it[0]), self.request)

    @cached_property
    def _spelled(self) -> set[str]:
        """The file names that the request holds, other than as part of a longer one."""
        rest, found = self.request.casefold(), set()
        names = {path.name.casefold() for path in map(PurePosixPath, self.survey.files) if path.suffix}
        for name in sorted((it for it in names if it in rest), key=len, reverse=True):
            rest, count = re.subn(rf"(?<![a-z0-9_-]){re.escape(name)}(?![a-z0-9])", "\n", rest)
            found |= {name} if count else set()
        return found

    @cached_property
    def _words(self) -> list[str]:
        return list(dict.fromkeys([*words(self.request[:2000]), *self._counted]))

    @cached_property
    def _counted(self) -> list[str]:
        """The numbers that a range such as 3-6 stands for."""
        return [str(it) for first, last in _RANGE.findall(self.request) for it in range(int(first), int(last) + 1)]

    def shared(self, text: str) -> set[str]:
        """The text's words that the request has, in any form."""
        for word in {*(own := words(text))} - self._known.keys():
            self._known[word] = any(same_stem(word, asked) for asked in self._words)
        return {word for word in own if self._known[word]}


def _is_telling(word: str) -> bool:
    return _size(word) > 2


def _size(word: str) -> int:
    return len(word.encode())
