"""What a provider's errors mean, and whether to try again."""

import email.utils
import json
import re
import time
from collections.abc import Mapping
from typing import Any

from lathe.core.errors import ModelError
from lathe.providers.address import Endpoint
from lathe.system.key_names import variable_for
from lathe.system.retry import RetryableError

LONGEST_DETAIL = 600
_RETRYABLE_STATUSES = {408, 409, 429, 500, 502, 503, 504, 529}
_RETRYABLE_IN_STREAM = re.compile(r"overloaded|rate.limit|server_error|api_error|UNAVAILABLE")


class Failure(ModelError):
    """A provider's error that no retry would mend. ``status`` is ``None`` unless it answered with an HTTP error."""

    def __init__(self, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class TransientFailure(RetryableError):
    """An HTTP error that usually passes, such as a rate limit or an overload."""

    def __init__(self, message: str, wait: float, status: int) -> None:
        super().__init__(message, wait)
        self.status = status


def refusal(endpoint: Endpoint, status: int, headers: Mapping[str, str], body: str) -> Failure | RetryableError:
    name = endpoint.name
    try:
        detail = _detail(json.loads(body))
    except (ValueError, RecursionError):
        detail = "" if body.lstrip().startswith("<") else _detail(body)
    if status in (401, 403):
        advice = f"Check its key. {how_to_set_key(name)}"
    elif status == 404:
        advice = f"Check the model's name, and the address {endpoint.url}."
    elif 300 <= status < 400:
        advice = (
            f"It redirects to {headers.get('location', 'another address')}. If that is right, make it the base_url."
        )
    else:
        advice = ""
    message = " ".join(filter(None, [f"{name} answered with HTTP {status}{':' if detail else '.'}", detail, advice]))
    if status in _RETRYABLE_STATUSES and "insufficient_quota" not in body:
        return TransientFailure(message, _asked_wait(headers, body), status)
    return Failure(message, status=status)


def failure_in_stream(provider: str, error: Any) -> Failure | RetryableError:
    kind = RetryableError if _RETRYABLE_IN_STREAM.search(str(error)) else Failure
    return kind(f"{provider} failed: {_detail(error)}")


def how_to_set_key(name: str) -> str:
    return f"Set one under Providers in the settings, with `lathe keys set {name.lower()}`, or in {variable_for(name)}."


def _detail(error: Any) -> str:
    """The words in an error, however deep its server nests them."""
    match error:
        case {"message": inner} | {"error": inner} | {"detail": inner} | [inner]:
            return _detail(inner)
    text = " ".join(str(error or "").split())[:LONGEST_DETAIL]
    return text + "." if text[-1:].isalnum() else text


def _asked_wait(headers: Mapping[str, str], body: str) -> float:
    if in_body := re.search(r'"retryDelay":\s*"(\d+(\.\d+)?)s"', body):  # Gemini sends no header
        return float(in_body[1])
    value = headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    date = email.utils.parsedate_tz(value)
    return max(0, email.utils.mktime_tz(date) - time.time()) if date else 0
