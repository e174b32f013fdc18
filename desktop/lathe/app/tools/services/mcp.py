"""The factory of what an MCP server may ask of the chat that calls it."""

import math
from dataclasses import replace

from lathe.app.tools.services import CallServices, provides
from lathe.plugins.mcp.elicitation import Caller, Elicitation, ElicitationReply


@provides(Caller)
def caller(call: CallServices) -> Caller:
    """Progress and questions both put off the call's timeout, up to the longest that the settings allow."""
    plain = call.app.tools.servers.caller(call.chat)
    seconds = call.app.settings.load().limits.timeout_seconds

    def progress(text: str) -> None:
        call.scope.extend(seconds)
        call.scope.progress(text)

    async def elicit(request: Elicitation) -> ElicitationReply:
        call.scope.extend(math.inf)
        return await plain.elicit(request)

    return replace(plain, elicit=elicit, progress=progress)
