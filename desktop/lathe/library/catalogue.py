"""A short list of models that were trained to call tools, which of them to recommend, and one for embeddings."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

from lathe.library.download_plan import DownloadPlan
from lathe.library.model_fit import GB, Fit, Machine
from lathe.system.memory_estimate import memory_needed


@dataclass(frozen=True, slots=True)
class Listing:
    """A model in the catalogue: where to download it, its size and its licence."""

    title: str
    about: str
    repo: str
    quant: str
    gigabytes: float
    cache_kib_per_token: int
    licence: str
    caution: str = ""
    """What to know about the licence before downloading."""
    role: Literal["first", "step up", ""] = ""

    @property
    def reference(self) -> str:
        return f"{self.repo}:{self.quant}"

    @property
    def size(self) -> int:
        return round(self.gigabytes * GB)

    def needed(self, context: int) -> int:
        return memory_needed(self.size, self.cache_kib_per_token * 1024 * context)

    def matches(self, plan: DownloadPlan | None) -> bool:
        return plan is not None and plan.repo.lower() == self.repo.lower() and self.quant in plan.quant


def catalogue() -> list[Listing]:
    return [Listing(**each) for each in _read()["models"]]


def embedding_listing() -> Listing:
    """The embedding model that is offered for search."""
    return Listing(**_read()["embedding"])


def _read() -> dict[str, Any]:
    return tomllib.loads((files("lathe_resources") / "catalogue.toml").read_text(encoding="utf-8"))


def caution_for(repo: str) -> str:
    return next((each.caution for each in catalogue() if each.repo.lower() == repo.lower()), "")


def recommend(machine: Machine, context: int) -> Listing:
    """What is pleasant here, not the most that fits: a larger model only if all of it runs on the GPU."""
    listings = sorted(catalogue(), key=lambda each: each.size)
    fits = {each: machine.fit(each.needed(context)) for each in listings}
    quick = [each for each in reversed(listings) if each.role == "step up" and fits[each] is Fit.GPU]
    first = [each for each in listings if each.role == "first" and fits[each] in (Fit.GPU, Fit.RAM)]
    return (quick or first or listings)[0]
