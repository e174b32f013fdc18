"""What the hub's failures mean, and trying again after those that pass."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from lathe.core.errors import ModelError
from lathe.library.reference import endpoint
from lathe.library.units import duration_text

T = TypeVar("T")

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 330
"""The hub's rate limits last five minutes."""


class NeedsToken(ModelError):
    """The hub wants an access token, or a better one."""


class RetryableError(ModelError):
    """A failure that may not happen again."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


def unreachable(error: Exception) -> RetryableError:
    reason = str(error).rstrip(".") or type(error).__name__
    return RetryableError(
        f"The connection to {endpoint()} failed: {reason}. Check the network, and HTTPS_PROXY if it is set."
    )


def refusal(status: int, headers: Mapping[str, str], repo: str, *, with_token: bool) -> ModelError:
    code = headers.get("x-error-code")
    add_token = "Save a token with `lathe keys set huggingface`, or set HF_TOKEN."
    if code == "GatedRepo":
        advice = "Use the account that your token belongs to." if with_token else add_token
        return NeedsToken(f"{repo} is gated: accept its terms at {endpoint()}/{repo}. {advice}")
    if status == 401 and with_token and code != "RepoNotFound":
        return NeedsToken(f"The hub does not accept your token. {add_token}")
    if code == "RepoNotFound" or status == 401:
        return ModelError(f"The hub has no repository {repo}. If it is private, it needs a token that may read it.")
    if status == 404:
        return ModelError(f"The hub does not have that file or revision of {repo}.")
    if status == 429:
        wait = re.fullmatch(r"(\d{1,9})", headers.get("retry-after", ""))
        wait = wait or re.search(r"\bt=(\d{1,9})", headers.get("ratelimit", ""))
        until = f" for {duration_text(int(wait[1]))}" if wait else ""
        return RetryableError(f"The hub is limiting requests{until}.", int(wait[1]) if wait else None)
    kind = RetryableError if status >= 500 or status == 408 else ModelError
    return kind(f"The hub answered with HTTP status {status}.")


async def patiently(
    attempt: Callable[[], Awaitable[T]],
    tries: int,
    *,
    longest_wait: float = LONGEST_WAIT_SECONDS,
    headway: Callable[[], int] = lambda: 0,
    waiting: Callable[[RetryableError], object] = lambda _: None,
) -> T:
    """Gives up after ``tries`` attempts in a row that took ``headway`` no further than it had been."""
    failures, furthest = 0, headway()
    while True:
        try:
            return await attempt()
        except RetryableError as error:
            failures = 0 if headway() > furthest else failures + 1
            furthest = max(furthest, headway())
            wait = FIRST_WAIT_SECONDS * 2 ** max(0, failures - 1) if error.wait is None else error.wait
            if failures >= tries or wait > longest_wait:
                raise
            waiting(error)
            await asyncio.sleep(wait)
