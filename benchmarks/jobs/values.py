"""Finding a value in text, however it is written: words, numbers, dates and times of day."""

import re
import unicodedata
from dataclasses import dataclass

_MONTHS = (
    "jan|ene|genn|янв|січ|stycz",
    "feb|fev|фев|лют|lut",
    "mar|maart|мар|берез",
    "apr|abr|avr|апр|квіт|kwie",
    "may|mai|mag|mei|мая|маи|трав|maj",
    "jun|juin|giu|июн|черв|czerw",
    "jul|juil|lug|июл|лип|lip",
    "aug|ago|aout|авг|серп|sierp",
    "sep|set|сен|верес|wrze",
    "oct|okt|ott|out|окт|жовт|pazdz",
    "nov|ноя|листоп|listop",
    "dec|dez|dic|дек|груд|grud",
)
_SPELLED = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS = {word: value for value, word in enumerate(_SPELLED.split(), 2)} | {"twenty": 20, "thirty": 30, "sixty": 60}
NUMBER = re.compile(r"\d+(?:[.,']\d+| \d{3}(?!\d))*")


@dataclass(frozen=True)
class Day:
    month: int
    day: int

    def __str__(self) -> str:
        return f"{self.day:02}.{self.month:02}."

    @property
    def pattern(self) -> str:
        day, month = rf"(?<!\d)0?{self.day}(?!\d)", rf"(?<!\d)0?{self.month}(?!\d)"
        name = rf"\b(?:{_MONTHS[self.month - 1]})\w*\.?"
        return (
            rf"{day}(?:st|nd|rd|th|er|\.|-го)? ?(?:of |de )?{name}|{name} (?:the )?{day}"
            rf"|{day}[./-]{month}|{month} ?[/月월-] ?{day}"
        )


@dataclass(frozen=True)
class Clock:
    hour: int
    minute: int = 0

    def __str__(self) -> str:
        return f"{self.hour}:{self.minute:02}"

    @property
    def pattern(self) -> str:
        hour = rf"(?<![\d:])0?(?:{self.hour}|{self.hour % 12 or 12})"
        short = {0: r" ?(?:[ap]\.?m|o'clock|uhr|uur|h\b|час|год|[点時时시](?![\d半]))", 30: "[点時]半"}.get(self.minute)
        return rf"{hour}(?: ?[:.h点時时시] ?{self.minute:02}(?!\d){f'|{short}' if short else ''})"


Value = str | int | float | Day | Clock
"""Text may give alternatives between bars, and matches the start of a word, so that endings do not matter."""


def example(value: Value) -> str:
    return str(value).partition("|")[0]


def folded(text: str) -> str:
    """Without case, accents, emphasis or typographic variants."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return unicodedata.normalize("NFC", letters).casefold().translate(str.maketrans("’‑–", "'--", "*`"))


def position(value: Value, text: str, *, rounded: bool = False) -> int | None:
    """Where ``text`` first gives ``value``. With ``rounded``, a large amount may lack its last decimals."""
    text = folded(text)
    if isinstance(value, int | float):
        wanted = {round(value, 2)}
        if rounded:
            wanted |= {round(value, digits) for digits, least in ((1, 10), (0, 200)) if value >= least}
        places = [match.start() for match in NUMBER.finditer(text) if wanted & _readings(match[0])]
        places += [match.start() for match in re.finditer(r"[a-z-]+", text) if _WORDS.get(match[0]) in wanted]
        return min(places, default=None)
    match = re.search("|".join(map(_phrase, value.split("|"))) if isinstance(value, str) else value.pattern, text)
    return match.start() if match else None


def holds(text: str, value: Value, *, rounded: bool = False) -> bool:
    return position(value, text, rounded=rounded) is not None


def _phrase(words: str) -> str:
    words = folded(words)
    start = r"(?<!\d)" if words[0].isdigit() else r"(?<![a-zа-я])" if re.match("[a-zа-я]", words) else ""
    gap = r"[\s()-]*"
    pieces = re.findall(r"\d|[^\s\d-]+", words)
    return start + gap.join(map(re.escape, pieces)) + (r"(?!\d)" if words[-1].isdigit() else "")


def _readings(written: str) -> set[float]:
    """With a decimal point or a decimal comma; or else as several numbers, such as the parts of a date."""
    found = set()
    for group, point in ((",", "."), (".", ",")):
        if re.fullmatch(rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)(?:[{point}]\d+)?", written):
            found.add(round(float(re.sub(f"[{group} ']", "", written).replace(point, ".")), 2))
    return found or {float(part) for part in re.findall(r"\d+", written)}
