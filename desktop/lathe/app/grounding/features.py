"""Feature extraction for intent classification: what a request has in common with the files, in any language."""

import math
import re
from pathlib import PurePosixPath

from lathe.app.grounding.evidence import Evidence, is_code, is_editable
from lathe.app.grounding.spans import OPEN_BOX, quotations, values
from lathe.core.words import matching_words, words
from lathe.tables.schema import is_table


def features(evidence: Evidence) -> dict[str, float]:
    """Each is about 0 to 1. None knows a word: they count what the request shares with names and lines."""
    found = _of_request(evidence) | _of_names(evidence) | _of_target(evidence)
    return {name: float(value) for name, value in found.items()}


def _of_request(evidence: Evidence) -> dict[str, float]:
    request, passages = evidence.request, evidence.survey.passages
    listing = "\n".join(evidence.survey.files)
    return {
        "length": min(math.log1p(len(request.encode()) / 40), 2),
        "asks": evidence.asks,
        "asks in one clause": evidence.asks and len(evidence.clauses) < 2,
        "clauses": min(len(evidence.clauses), 4) / 2,
        "colon": bool(re.search(r": |：", request)),
        "quotation": bool(quotations(request, "")),
        "value": any(it not in listing for it in values(request)),
        "follows up": bool(evidence.earlier),
        "coverage": min(max((it.coverage for it in passages), default=0), 1),
        "table fits best": any(is_table(it.path) for it in passages[:1]),
        "document fits best": any(not is_editable(it.path) for it in passages[:1]),
    }


def _of_names(evidence: Evidence) -> dict[str, float]:
    naming = {name: share for name in evidence.files if (share := evidence.naming(name))}
    named = [PurePosixPath(name) for name, share in naming.items() if share >= 0.5]
    news = [PurePosixPath(it) for it in evidence.new_names[:1]]
    best = next(iter(evidence.groups(moving=True)), [])
    folders = evidence.named_folders()
    fixed = max((share for name, share in naming.items() if not is_editable(PurePosixPath(name))), default=0)
    return {
        "naming": min(max(naming.values(), default=0), 1),
        "spells a name": 2 in naming.values(),
        "names several": len({frozenset(words(it.stem)[:1]) for it in named if naming[str(it)] >= 1}) > 1,
        "naming of a file that is not text": min(fixed, 1),
        "group": len(best) > 1 and any(it in naming for it in best),
        "group that is not text": bool(best) and not any(is_editable(PurePosixPath(it)) for it in best),
        "named file is at the top": any(len(it.parts) == 1 for it in named),
        "named file has a number": any(any(map(str.isdigit, it.stem)) for it in named),
        "folder": bool(folders),
        "other folder": bool(best) and any(not best[0].startswith(f"{it}/") for it in folders),
        "new name": bool(news),
        "new name is not text": any(not is_editable(it) for it in news),
        "new name has a named type": any(new.suffix == old.suffix for new in news for old in named),
        "new name holds a named one": any(old.stem in new.stem for new in news for old in named),
    }


def _of_target(evidence: Evidence) -> dict[str, float]:
    if not (name := next(iter(evidence.editable), "")):
        return {"no target": 1}
    request, text = evidence.request, evidence.survey.text(name)
    every = [line for line in text.split("\n") if line.strip()]
    lines = evidence.lines(name)
    repeated = [(line, evidence.repeated_words(name, line)) for line in lines]
    line, shared = max(repeated, key=lambda it: len("".join(it[1]).encode()), default=("", set()))
    capitals = {*words(" ".join(it for it in request.split()[1:] if it[0].isupper() and it[1:2].isalpha()))}
    return {
        "naming of the target": min(evidence.naming(name), 1),
        "target is recent": name in evidence.recent,
        "target is a table": is_table(name),
        "target is code": is_code(PurePosixPath(name)),
        "target is a list": len(every) > 2 and len(text) < 40 * len(every) and not is_table(name),
        "target is short": len(every) < 3,
        "target is long": len(every) > 30,
        "line": bool(shared),
        "size of what is repeated": min(len("".join(shared).encode()) / 15, 1),
        "share of the line": len(shared) / max(len({*words(line)}), 1),
        "one line": bool(shared) and len(lines) == 1,
        "start of the line": bool(shared & {*words(line)[:2]}),
        "line has an open box": bool(shared) and OPEN_BOX in line,
        "line can take a new value": bool(shared)
        and bool(values(line))
        and bool({*values(request)} - {*values(f"{line} {name}")}),
        "line has a given value": bool({*values(line)} & {*values(request)}),
        "quotes its text": any(it in text for it in quotations(request, name)),
        "new proper name": bool(capitals - matching_words(request, f"{name} {text[:20000]}")),
    }
