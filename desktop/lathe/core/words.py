"""The word breaker, or tokenizer, for keyword search in any language. It has no stop words and no stemmer."""

import re
import unicodedata
from collections.abc import Container, Sequence

GRAM = 4
"""Letters in an n-gram: enough to mean something, and few enough that the forms of a word share most of theirs."""
FTS5_TOKENIZER = "ascii tokenchars '_'"
"""For an SQLite FTS5 table that holds a ``term_string``. The default would split its terms at marks."""

_LONGEST_CACHED = 40
_MOST_CACHED = 50_000
_PAIRED_SCRIPTS = (
    *("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "YI "),
    *("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "TAI ", "NEW TAI", "JAVANESE", "BALINESE"),
)
_INVISIBLE = re.compile("[\u00ad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")


class _CharacterClasses(dict[int, str]):
    """For ``str.translate``: upper case, other letter, digit, mark, a letter that is paired, or a space."""

    def __missing__(self, point: int) -> str:
        category = unicodedata.category(chr(point))
        if category[0] == "L" and unicodedata.name(chr(point), "").startswith(_PAIRED_SCRIPTS):
            self[point] = "p"
        else:
            self[point] = "U" if category in ("Lu", "Lt") else {"L": "l", "N": "d", "M": "m"}.get(category[0], " ")
        return self[point]


_CLASSES = _CharacterClasses()
_WORD = re.compile(r"(?:Um*)?(?:lm*)+|(?:Um*+(?!l))+|d+|(?P<paired>(?:pm*)+)")
_LETTER = re.compile(r"\Sm*")


def words(text: str) -> list[str]:
    """Normalised (NFKC) and case-folded, with camelCase, snake_case and numbers split apart.

    Where spaces do not part words, as in Chinese, Japanese and Thai, each overlapping pair of letters (a bigram)
    stands for one. So it does in Korean, whose short words carry their endings.
    """
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    found: list[str] = []
    for match in _WORD.finditer(text.translate(_CLASSES)):
        word = text[match.start() : match.end()]
        found += _grams(word, 2) if match["paired"] else [unicodedata.normalize("NFKC", word.casefold())]
    return found


def search_terms(text: str) -> list[str]:
    """What to index and to look for: each word's letter 4-grams, so that inflections and compounds match.

    ``_`` stands for the start of a word, which lets ``dog`` find ``dogs``. A number stays whole.
    """
    return [term for word in words(text) for term in ([word] if word.isdigit() else _grams(f"_{word}", GRAM))]


class _TermsOfRuns(dict[str, str]):
    """A cache of the terms of each run of text between spaces, which is what makes indexing quick."""

    def __missing__(self, run: str) -> str:
        terms = "".join([f" {term} " for term in search_terms(run)])
        if len(run) <= _LONGEST_CACHED:
            if len(self) >= _MOST_CACHED:
                self.clear()
            self[run] = terms
        return terms


_TERMS = _TermsOfRuns()


def term_string(text: str) -> str:
    """Its ``search_terms``, each with a space on both sides: what FTS5 is given, and ``in`` can look through."""
    return "".join(map(_TERMS.__getitem__, text.split()))


def has_word(terms: Sequence[str], present: Container[str]) -> bool:
    """Whether a text has a word in some form: at least half of the word's terms, and not just an ending."""
    return 2 * sum(term in present for term in terms) + (terms[0] in present) > len(terms)


def matching_words(query: str, text: str) -> set[str]:
    """The query's words that the text has in some form."""
    present = set(search_terms(text))
    return {word for word in words(query) if has_word(search_terms(word), present)}


def _grams(word: str, size: int) -> list[str]:
    """Overlapping runs of letters, each letter with its combining marks."""
    classes = word.translate(_CLASSES)
    if "m" not in classes:
        return [word[start : start + size] for start in range(len(word) - size + 1)] or [word]
    starts = [match.start() for match in _LETTER.finditer(classes.replace(" ", "l"))]
    return [word[start:end] for start, end in zip(starts, [*starts[size:], len(word)], strict=False)]
