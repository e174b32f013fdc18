"""What a GGUF's file name says: its quantisation, and which part of how many it is."""

import re
from collections.abc import Iterable
from pathlib import Path

_PART = re.compile(r"-(\d{5})-of-(\d{5})(?=\.gguf$)", re.IGNORECASE)
_QUANT = re.compile(
    r"(?<![a-z0-9])(?:UD-)?(?:[IT]?Q\d(?:_[a-z0-9]{1,3})*|B?FP?(?:16|32)|(?:MX|NV)FP4(?:_MOE)?)(?![a-z0-9])",
    re.IGNORECASE,
)
_SIDE_FILE = re.compile(r"mmproj|^(?:mtp|eagle3|dflash|dspark)-|^imatrix|\.imatrix\.", re.IGNORECASE)
_PROJECTOR_QUANTS = ("F16", "BF16", "Q8_0")
"""The most wanted first."""


def is_model_file(name: str) -> bool:
    """A GGUF, and not a vision projector, draft head or importance matrix that comes with one."""
    return name.lower().endswith(".gguf") and not _SIDE_FILE.search(name)


def stem(name: str) -> str:
    """Without the part number and the extension."""
    return re.sub(r"(?i)\.gguf$", "", _PART.sub("", name))


def quant(name: str) -> str:
    """Such as ``Q4_K_M``, or empty."""
    found: list[str] = _QUANT.findall(stem(name))
    return found[-1].upper() if found else ""


def base_name(name: str) -> str:
    """Which model a file is of, whatever its quantisation and punctuation. Empty for a projector that does not say."""
    return re.sub(r"mmproj|model|[\W_]", "", _QUANT.sub("", stem(name.rpartition("/")[2])).casefold())


def choose_projector(model: str, files: Iterable[str], *, unnamed: bool) -> str | None:
    """The vision projector that is named after the model, or else, if allowed, an ``unnamed`` one."""
    ranks = {each: rank for rank, each in enumerate(_PROJECTOR_QUANTS)}
    fitting = [
        file
        for file in files
        if re.search(r"(?i)mmproj[^/]*\.gguf$", file)
        and base_name(file) in base_name(model)
        and (unnamed or base_name(file))
    ]
    return min(
        fitting, key=lambda file: (-len(base_name(file)), ranks.get(quant(file), len(ranks)), file), default=None
    )


def projector_beside(model: Path) -> Path | None:
    """One such as ``mmproj-F16.gguf`` counts only in a folder that has no other model, which it might be for."""
    try:
        files = [path.name for path in model.parent.iterdir()]
    except OSError:
        return None
    alone = all(base_name(file) == base_name(model.name) for file in files if is_model_file(file))
    chosen = choose_projector(model.name, files, unnamed=alone)
    return model.parent / chosen if chosen else None


def part_names(name: str) -> list[str]:
    """Every part of the model that this file belongs to, in order."""
    if not (match := _PART.search(name)) or int(match[2]) == 0:
        return [name]
    return [_PART.sub(f"-{number:05}-of-{match[2]}", name) for number in range(1, int(match[2]) + 1)]


def parts(path: Path) -> list[Path]:
    return [path.parent / name for name in part_names(path.name)]


def first_part(path: Path) -> Path:
    """As a full path. A link keeps its own name, by which llama.cpp finds the other parts."""
    return path.parent.resolve() / part_names(path.name)[0]


def unused(name: str, taken: list[str]) -> str:
    """``name``, numbered if need be. Names that differ only in case count as one."""
    folded = {each.casefold() for each in taken}
    candidates = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 2))]
    return next(each for each in candidates if each.casefold() not in folded)
