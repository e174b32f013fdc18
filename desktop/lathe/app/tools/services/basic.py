"""Factories of the services that are also members of ``Context``: secrets, programs, HTTP and memory."""

from lathe.app.tools.services import CallServices, provides
from lathe.core.context import Http, Memory, Programs, Secrets


@provides(Secrets)
def secrets(call: CallServices) -> Secrets:
    return call.app.keychain


@provides(Programs)
def programs(call: CallServices) -> Programs:
    from lathe.system.programs import SandboxedPrograms

    return SandboxedPrograms(call.chat.workspace, call.scope, call.app.settings.load().limits.timeout_seconds)


@provides(Http)
def http(call: CallServices) -> Http:
    from lathe.system.guarded_http import GuardedHttp

    return GuardedHttp(call.scope, call.app.keychain, call.app.settings.load().web.proxy)


@provides(Memory)
def memory(call: CallServices) -> Memory:
    return call.app.contexts.memory
