"""Looking models up on the Hugging Face hub."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from lathe.core.errors import ModelError
from lathe.library import names
from lathe.library.download_plan import DownloadPlan, HubFile
from lathe.library.hub_errors import refusal, unreachable
from lathe.library.reference import Reference, endpoint
from lathe.system.retry import retry
from lathe.system.threads import in_thread

if TYPE_CHECKING:
    from huggingface_hub import ModelInfo

T = TypeVar("T")

TIMEOUT_SECONDS = 20
MOST_HITS = 20
_PREFERRED = ("Q4_K_M", "MXFP4", "Q4_K_S", "Q4_K_XL", "IQ4_XS", "Q4_0", "Q5_K_M", "Q6_K", "Q8_0")


@dataclass(frozen=True, slots=True)
class Hit:
    """A repository in the results of a hub search."""

    repo: str
    downloads: int


@dataclass(frozen=True, slots=True)
class Repo:
    """A Hugging Face repository, and the GGUF quantisations that it offers."""

    name: str
    licence: str
    gated: bool
    plans: list[DownloadPlan]
    """One for each model in it, smallest first. Never empty."""

    def choose(self, choice: str = "") -> DownloadPlan:
        """By file, quantisation or folder. With no choice, the usual balance of size and quality."""
        if choice.lower() in ("", "latest"):
            preferred = (plan for quant in _PREFERRED for plan in self.plans if _plain(plan.quant) == quant)
            return next(preferred, self.plans[0])
        wanted = choice.upper()
        tests: list[Callable[[DownloadPlan], bool]] = [
            lambda plan: any(file.path.upper() == wanted for file in plan.files),
            lambda plan: wanted in (plan.name.upper(), *(file.name.upper() for file in plan.files)),
            lambda plan: plan.quant == wanted,
            lambda plan: _plain(plan.quant) == wanted or plan.files[0].path.upper().startswith(f"{wanted}/"),
        ]
        matches = next((found for test in tests if (found := list(filter(test, self.plans)))), [])
        if len(matches) == 1:
            return matches[0]
        if matches:
            files = ", ".join(plan.files[0].path for plan in matches)
            raise ModelError(f"{self.name} has several files for {choice}. Put one after the colon: {files}.")
        offered = ", ".join(dict.fromkeys(plan.quant or plan.name for plan in self.plans))
        raise ModelError(f"{self.name} has no {choice}. It has: {offered}.")


async def look_up(reference: Reference, token: str | None) -> Repo:
    def read(answer: Any) -> Repo:
        from huggingface_hub import ModelInfo

        info = ModelInfo(**answer)  # type: ignore[no-untyped-call]
        card = vars(info.card_data) if info.card_data else {}
        licence = str(card.get("license_name") or card.get("license") or "")
        return Repo(reference.repo, licence, bool(info.gated), _plans(reference, info))

    revision = f"/revision/{quote(reference.revision, safe='')}" if reference.revision else ""
    return await _ask(f"/{reference.repo}{revision}", {"blobs": True}, read, reference.repo, token)


async def search(words: str, token: str | None) -> list[Hit]:
    """Repositories of GGUFs, the most downloaded first."""

    def read(answer: Any) -> list[Hit]:
        return [Hit(str(each["id"]), int(each.get("downloads") or 0)) for each in answer[:MOST_HITS]]

    query = {"search": words.strip()[:200], "filter": "gguf", "sort": "downloads", "limit": MOST_HITS}
    return await _ask("", query, read, "search", token)


async def _ask(path: str, query: dict[str, Any], read: Callable[[Any], T], repo: str, token: str | None) -> T:
    """Not through ``HfApi``, whose client is the whole process's and knows neither Lathe's proxies nor certificates."""

    def explained() -> T:
        import httpx
        from huggingface_hub import is_offline_mode

        from lathe.system.network import http_client

        if is_offline_mode():
            raise ModelError("HF_HUB_OFFLINE is set, so the hub cannot be asked.")
        headers = {"authorization": f"Bearer {token}"} if token else {}
        try:
            with http_client(httpx.Client, follow_redirects=True, timeout=TIMEOUT_SECONDS) as client:
                response = client.get(f"{endpoint()}/api/models{path}", params=query, headers=headers)
            if not response.is_success:
                raise refusal(response.status_code, response.headers, repo, with_token=bool(token))
            return read(response.json())
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise unreachable(error) from None
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(
                f"{endpoint()} did not answer as a hub does: {error}. Check HF_ENDPOINT, and any proxy or login page."
            ) from None

    return await retry(lambda: in_thread(explained), tries=3, longest_wait=10)


def _plans(reference: Reference, info: ModelInfo) -> list[DownloadPlan]:
    """Files without a checksum are left out, and so are split models with a part missing."""
    files = {
        each.rfilename: HubFile(each.rfilename, each.lfs.size, each.lfs.sha256.lower())
        for each in info.siblings or ()
        if each.lfs
    }
    commit = info.sha or reference.revision or "main"
    plans = [
        DownloadPlan(
            reference.repo,
            commit,
            tuple(files[part] for part in parts),
            files.get(names.choose_projector(path, files, unnamed=True) or ""),
        )
        for path in files
        if names.is_model_file(PurePosixPath(path).name)
        and (parts := names.part_names(path))[0] == path
        and all(part in files for part in parts)
    ]
    if not plans:
        raise ModelError(
            f"{reference.repo} holds no whole GGUF model with a checksum. Look for a repository with GGUF in its name."
        )
    return sorted(plans, key=lambda plan: sum(file.size for file in plan.files))


def _plain(quant: str) -> str:
    return quant.removeprefix("UD-").removesuffix("_MOE")
