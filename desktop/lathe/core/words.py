"""The word breaker, or tokenizer, for keyword search in any language. It has no stop words and no stemmer."""

import re
import unicodedata
from functools import lru_cache

GRAM = 4
"""Letters in an n-gram: enough to mean something, and few enough that the forms of a word share most of theirs."""
FTS5_TOKENIZER = "ascii tokenchars '_'"
"""For an SQLite FTS5 table that holds ``search_terms`` joined by spaces. The default would split them at marks."""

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


def matching_words(query: str, text: str) -> set[str]:
    """The query's words that the text has in some form: at least half of their terms, and not just an ending."""
    present = set(search_terms(text))
    found = set()
    for word in set(words(query)):
        first, *_ = terms = search_terms(word)
        shared = sum(term in present for term in terms)
        if 2 * shared + (first in present) > len(terms):
            found.add(word)
    return found


@lru_cache(maxsize=16384)
def _grams(word: str, size: int) -> tuple[str, ...]:
    """Overlapping runs of letters, each letter with its combining marks."""
    starts = [match.start() for match in _LETTER.finditer(word.translate(_CLASSES).replace(" ", "l"))]
    return tuple(word[start:end] for start, end in zip(starts, [*starts[size:], len(word)], strict=False))
