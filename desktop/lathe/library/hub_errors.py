"""What the hub's HTTP errors mean, and which of them are worth a retry."""

import re
from collections.abc import Mapping

from lathe.core.errors import ModelError
from lathe.library.reference import endpoint
from lathe.library.units import duration_text
from lathe.system.retry import RetryableError


class NeedsToken(ModelError):
    """The hub wants an access token, or a better one."""


def unreachable(error: Exception) -> ModelError:
    from lathe.system.network import remedy

    failed = f"The connection to {endpoint()} failed: {str(error).rstrip('.') or type(error).__name__}."
    if advice := remedy(error):
        return ModelError(f"{failed} {advice}")
    return RetryableError(f"{failed} Check the network, and HTTPS_PROXY if it is set.")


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
        return RetryableError(f"The hub is limiting requests{until}.", int(wait[1]) if wait else 0)
    kind = RetryableError if status >= 500 or status == 408 else ModelError
    return kind(f"The hub answered with HTTP status {status}.")
