"""Failures, in the shape that OpenAI's and Anthropic's clients expect."""

from typing import Any

from starlette.responses import Response

from lathe.core.errors import ContextError, SettingsError, describe
from lathe.core.model import BlindModelError
from lathe.server.encoding import json_response


class ApiError(Exception):
    """An HTTP error response."""

    def __init__(self, status: int, message: str, code: str | None = None, param: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.param = param

    @classmethod
    def of(cls, error: BaseException) -> "ApiError":
        if isinstance(error, ApiError):
            return error
        if isinstance(error, ContextError):
            return cls(400, str(error), "context_length_exceeded", "messages")
        if isinstance(error, SettingsError | BlindModelError):
            return cls(400, str(error))
        return cls(500, describe(error))

    def body(self) -> dict[str, Any]:
        kinds = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error", 500: "server_error"}
        kind = kinds.get(self.status, "invalid_request_error")
        return {"error": {"message": str(self), "type": kind, "param": self.param, "code": self.code}}

    def response(self) -> Response:
        return json_response(
            {"type": "error", **self.body()}, self.status, {"Retry-After": "1"} if self.status == 429 else None
        )
