"""What a GGUF's file name says: its quantisation, and which part of how many it is."""

import re
from pathlib import Path

_PART = re.compile(r"-(\d{5})-of-(\d{5})(?=\.gguf$)", re.IGNORECASE)
_QUANT = re.compile(
    r"(?<![a-z0-9])(?:UD-)?(?:[IT]?Q\d(?:_[a-z0-9]{1,3})*|B?FP?(?:16|32)|(?:MX|NV)FP4(?:_MOE)?)(?![a-z0-9])",
    re.IGNORECASE,
)
_SIDE_FILE = re.compile(r"mmproj|^(?:mtp|eagle3)-|^imatrix|\.imatrix\.", re.IGNORECASE)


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
