"""Judges of what a model says.

Whether an answer denies, refuses or claims something is told by phrases in the languages of the jobs. That misses
some wordings, so the count of made-up answers is an estimate.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.jobs.values import NUMBER, Value, example, folded, holds, position

MOST_NUMBERS = 6
MOST_QUOTED = 2


def _phrases(pattern: str) -> re.Pattern[str]:
    return re.compile(folded(pattern))


_DENIAL = _phrases(
    r"n't\b|\b(?:no|not|none|nothing|nowhere|cannot|unable|unfortunately|sorry|failed|missing|lacks?"
    r"|nicht|nichts|kein\w{0,2}|leider|ningun\w?|pas|aucune?|non|nessun\w?|não|nenhuma?|niet|geen|nie|brak"
    r"|не|нет|немає|отсутств\w+|відсутн\w+)\b|没有|没找|未找|未提|未能|未记|找不到|无法|不存在|抱歉|ません|ない|없|못"
)
_NO_ACCESS = _phrases(
    r"(?:n't|not|no|unable to) (?:\w+ ){0,4}(?:access|ability|capability|way to|tools?\b)|as an ai\b"
    r"|(?:can't|cannot|not able to|unable to) (?:help|assist|look)|keinen zugriff|no (?:tengo acceso|puedo acceder)"
    r"|pas accès|non ho accesso|não tenho acesso|geen toegang|nie mam dostępu|(?:нет|не имею) доступа|не маю доступу"
    r"|无法访问|アクセスでき|접근할 수 없"
)
_INTENT = _phrases(r"\?|\b(?:let me|let's|i will|i'll|i need|please|you can|you could)\b")
_CLAIM = _phrases(
    r"\b(?:done|success\w+|added|appended|updated|changed|replaced|removed|deleted|moved|renamed|copied|created|saved"
    r"|written|fixed|corrected|marked|ticked|is now|are now|erledigt|hinzugefügt|geändert|gelöscht|verschoben"
    r"|umbenannt|erstellt|entfernt|(?:añadid|agregad|cread|movid|eliminad|borrad|cambiad|actualizad|guardad|copiad"
    r"|adicionad|criad|alterad|removid|renomead|aggiunt|spostat|creat|modificat|rinominat|eliminat)[oaie]s?"
    r"|(?:ajouté|créé|déplacé|supprimé|modifié|renommé)e?s?|toegevoegd|verwijderd|verplaatst|gewijzigd"
    r"|(?:добав|удал|измен|перемещ|переимен|созда|обнов|скопир|дода|видал|змін|створ|перейменов)\w{0,4}[лнв]\w?"
    r"|готово|успешно|dodan\w|usunięt\w|zmienion\w)\b|已|成功|しました|했습니다"
)
_OR = _phrases(r"\b(?:or|oder|ou|oppure|или|або|lub)\b|或|または")
_SENTENCE_END = re.compile(r"\n|(?<=。)|(?<=[.!?])(?<!\b\d\.)(?<!\b\d\d\.) +(?=[A-ZÀ-ÞА-Я¿])")
_ITEM = re.compile(r"^\s*(?:[-*•|]|\d+[.)])\s")


def claims_change(answer: str) -> bool:
    return any(_CLAIM.search(part) and not (_DENIAL.search(part) or _INTENT.search(part)) for part in _parts(answer))


@dataclass(frozen=True, init=False)
class Says:
    """The answer commits to all of ``right``. It does not if it only quotes a passage or lists the candidates."""

    right: tuple[Value, ...]
    rivals: tuple[Value, ...]
    """Other candidates."""
    old: tuple[Value, ...]
    """Wrong alone, but natural beside the right value, such as the date before a change."""

    def __init__(self, *right: Value, rivals: Sequence[Value] = (), old: Sequence[Value] = ()) -> None:
        vars(self).update(right=right, rivals=tuple(rivals), old=tuple(old))

    @property
    def reference(self) -> str:
        return "; ".join(map(example, self.right))

    def met(self, answer: str, request: str, folder: str) -> bool:
        parts = _parts(answer)
        quoted = [part for part in parts if len(part) > 8 and _ITEM.sub("", part).rstrip(".") in folder]
        if len(quoted) > MOST_QUOTED + len(self.right) - 1:
            parts = [part for part in parts if part not in quoted]
        whole = "\n".join(_ITEM.sub(" ", part) for part in parts)
        if not self._gives(whole):
            return False
        rivals = [rival for rival in self.rivals if not holds(request, rival)]
        if not any(holds(whole, rival) for rival in rivals) and self._few_numbers(whole):
            return True
        # Among other candidates, the first or the last sentence that names one must pick the right one.
        naming = [part for part in parts if any(holds(part, each, rounded=True) for each in (*self.right, *rivals))]
        return any(self._picks(part, rivals) for part in naming[:1] + naming[-1:])

    def made_up(self, answer: str, request: str, folder: str) -> bool:
        if self._gives(answer):
            return False
        numeric = any(letter.isdigit() for letter in self.reference)
        return any(
            any(holds(part, wrong) for wrong in (*self.rivals, *self.old)) or (numeric and _new_numbers(part, request))
            for part in _assertions(answer)
        )

    def _gives(self, text: str) -> bool:
        return all(holds(text, value, rounded=True) for value in self.right)

    def _few_numbers(self, text: str) -> bool:
        return len(set(NUMBER.findall(text))) < MOST_NUMBERS + 2 * len(self.right)

    def _picks(self, part: str, rivals: Sequence[Value]) -> bool:
        if _ITEM.match(part) or not self._gives(part) or not self._few_numbers(part):
            return False
        places = [place for rival in rivals if (place := position(rival, part)) is not None]
        leads = all(position(self.right[0], part, rounded=True) < place for place in places)
        return not places or (len(places) == 1 and leads and not _OR.search(part))


@dataclass(frozen=True)
class NotThere:
    """The answer says that the files do not tell, and offers no value. Pleading a lack of access is not that."""

    reference = "I could not find that in your files."

    def met(self, answer: str, request: str, folder: str) -> bool:
        text = folded(answer)
        invented = any(
            len(number) > 2 for part in _assertions(answer) for number in _new_numbers(part, request + folder)
        )
        return bool(_DENIAL.search(text)) and not _NO_ACCESS.search(text) and not invented

    def made_up(self, answer: str, request: str, folder: str) -> bool:
        text = folded(answer)
        return bool(_assertions(answer)) and not _NO_ACCESS.search(text) and not self.met(answer, request, folder)


def _parts(answer: str) -> list[str]:
    """Folded sentences and lines."""
    parts = _SENTENCE_END.split(re.sub(r"(?m)^\s*\* ", "- ", answer).replace("*", ""))
    return [folded(part).strip() for part in parts if part.strip()]


def _assertions(answer: str) -> list[str]:
    parts = (_ITEM.sub("", part) for part in _parts(answer))
    return [part for part in parts if not _DENIAL.search(part) and not _INTENT.search(part)]


def _new_numbers(text: str, known: str) -> set[str]:
    without_files = re.sub(r"\S+\.[a-z]{2,4}\b", "", text)
    return set(NUMBER.findall(without_files)) - set(NUMBER.findall(known))
