"""Lathe's public surface as JSON, and what in it would break the users of a release.

Each section maps an item, such as ``lathe ask --json``, to its traits. ``surface-0.1.0.json`` is what
``describe`` gave at ea49758, for each section in ``SECTIONS``, with the format 1 data laid out. It never changes.
"""

import asyncio
import dataclasses
import inspect
import json
import typing
from contextlib import closing
from unittest.mock import patch

import click
import httpx
from pydantic import TypeAdapter

import lathe
from tests.release import internals
from tests.release.internals import lathe_json, run_lathe
from tests.support.hub import Hub
from tests.support.scripted import ScriptedModel, call, say

PROTOCOLS = {"__iter__", "__aiter__", "__enter__", "__exit__", "__aenter__", "__aexit__"}
CONTEXT_SERVICES = {
    "workspace": ("root", "current", "resolve", "name"),
    "scope": ("progress", "allowed", "require", "cancelled", "hidden", "read_only", "extend"),
    "files": ("write", "make_dir"),
    "secrets": ("get",),
    "programs": ("find", "run"),
    "http": ("request",),
    "memory": ("all", "put", "remove"),
}
"""The members that each one's released type declares."""
MADE_BY_LATHE = {"Context", "Model", "Reply", "AsyncReply"}
"""Their constructors take private objects, so no program can call them."""


def breaks(released, current):
    """A sentence for each thing that is gone, changed or newly required."""
    found = []
    for item, traits in released.items():
        if item not in current:
            found.append(f"{item} is gone")
            continue
        for trait, old in traits.items():
            if not _still_holds(trait, old, new := current[item].get(trait)):
                found.append(f"{item}: {trait} was {old!r}, and is now {new!r}")
    for item, traits in current.items():
        if item not in released and traits.get("required") and item.rpartition(" ")[0] in released:
            found.append(f"{item} is new, so it must be optional")
    return found


def _still_holds(trait, old, new):
    if trait == "required":
        return old or not new
    if isinstance(old, list):  # what is accepted may widen
        return new is None or all(each in new for each in old) if trait == "values" else set(old) <= set(new or ())
    return old == new


def _callable(name, function, *, method=False):
    yield name, {"async": inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)}
    for position, it in enumerate(list(inspect.signature(function).parameters.values())[method:]):
        if it.kind is it.VAR_POSITIONAL:
            yield f"{name} *", {}
        elif it.kind is it.VAR_KEYWORD:
            yield f"{name} **", {}
            if typing.get_origin(it.annotation) is typing.Unpack:
                (keywords,) = typing.get_args(it.annotation)
                for key in keywords.__annotations__:
                    yield f"{name} {key}", {"keyword": True, "required": key in keywords.__required_keys__}
        elif not it.name.startswith("_"):
            traits = {"required": it.default is it.empty}
            traits |= {} if it.kind is it.KEYWORD_ONLY else {"position": position}
            traits |= {} if it.kind is it.POSITIONAL_ONLY else {"keyword": True}
            yield f"{name} {it.name}", traits


def _members(name, kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    own = {member for base in kind.__mro__ if base.__module__.startswith("lathe") for member in vars(base)}
    for member in sorted({*fields, *own}):
        if member in PROTOCOLS or not member.startswith("_"):
            yield f"{name}.{member}", {}
            value = inspect.getattr_static(kind, member, None)
            if member not in {*fields, *PROTOCOLS} and inspect.isroutine(value) and callable(getattr(kind, member)):
                yield from _callable(f"{name}.{member}()", getattr(kind, member), method=inspect.isfunction(value))


def python():
    for short in sorted(lathe.__all__):
        name, value = f"lathe.{short}", getattr(lathe, short)
        if not inspect.isclass(value):
            yield name, {}
            if inspect.isfunction(value):
                yield from _callable(f"{name}()", value)
            continue
        bases = [base.__name__ for base in value.__mro__[1:-1]]
        yield name, {"bases": bases} if issubclass(value, Exception) else {}
        if inspect.isfunction(value.__init__) and short not in MADE_BY_LATHE:
            yield from _callable(f"{name}()", value.__init__, method=True)
        yield from _members(name, value)


def context():
    """What a running tool can reach, however ``Context`` provides it."""
    found = {}

    def look(context: lathe.Context) -> str:
        for name, members in CONTEXT_SERVICES.items():
            service = getattr(context, name, None)
            for member in (member for member in members if hasattr(service, member)):
                found[f"context.{name}.{member}"] = {}
                if name != "scope" and callable(value := getattr(service, member)):
                    found.update(_callable(f"context.{name}.{member}()", value))
        return ""

    with lathe.get_model(ScriptedModel(call("look"), say("Seen."))) as model:
        model.chain("Look", tools=[look]).text()
    return found


def commands(command=internals.cli, name="lathe"):
    yield name, {}
    ctx = click.Context(command, **command.context_settings)
    arguments = [it for it in command.params if isinstance(it, click.Argument)]
    for it in command.get_params(ctx):
        traits = {"required": it.required, "takes": it.nargs}
        traits |= {"values": list(it.type.choices)} if isinstance(it.type, click.Choice) else {}
        if it in arguments:
            yield f"{name} <argument-{arguments.index(it) + 1}>", traits
        else:
            traits |= {"flag": it.is_flag} | ({"repeats": True} if it.multiple else {})
            yield from ((f"{name} {flag}", traits) for flag in sorted((*it.opts, *it.secondary_opts)))
    for child in command.list_commands(ctx) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(ctx, child), f"{name} {child}")


def _json_fields(name, value):
    for row in value if isinstance(value, list) else [value]:
        for key, inner in row.items() if isinstance(row, dict) else ():
            yield f"{name}.{key}", {}
            if key not in ("arguments", "model_arguments", "parameters", "output"):
                yield from _json_fields(f"{name}.{key}", inner)


def _scripted(*replies):
    """Has every model name lead to a script."""

    async def get(self, *_, **__):
        return script

    script = ScriptedModel(*replies)
    return patch.object(type(internals.App().models), "get", get)


def json_output():
    import huggingface_hub.constants  # noqa: F401  (it reads HF_ENDPOINT once, and must not keep a test's)

    for command in ("logs", "keys list", "mcp list", "plugins list", "models list", "models catalogue", "tools list"):
        yield from _json_fields(f"{command} --json: ", lathe_json(*command.split()))
    with closing(Hub()) as hub, patch.dict("os.environ", HF_ENDPOINT=hub.url, no_proxy="127.0.0.1"):
        hub.publish("acme/tiny", {})
        yield from _json_fields("models search --json: ", lathe_json("models", "search", "tiny"))
    for command, fields in internals.costly_json_fields().items():
        yield from _json_fields(f"{command} --json: ", dict.fromkeys(fields))
    yield from _json_fields("tools run: ", json.loads(run_lathe("tools", "run", "show_html", '{"html": "x"}').stdout))
    calls = call("show_html", html="x") + call("write_file", path="refused.txt", content="x")
    with _scripted(calls, say("Done.")):
        lines = run_lathe("ask", "Go", "-T", "display", "-T", "files", "--json").stdout.splitlines()
    for event in map(json.loads, lines):
        yield from _json_fields(f"ask --json: {event['type']}", event)


def events():
    for name, event in internals.event_classes().items():
        yield from _members(name, event)


def _schema(name, schema, definitions, *, required=False):
    options = [definitions.get(it.get("$ref", "").rpartition("/")[2], it) for it in schema.get("anyOf", [schema])]
    traits = {"required": required}
    if all("type" in it for it in options):
        kinds = [it["type"] if isinstance(it["type"], list) else [it["type"]] for it in options]
        traits["types"] = sorted({kind for each in kinds for kind in each})
    if values := [value for it in options for value in it.get("enum", ())]:
        traits["values"] = values
    yield name, traits
    for option in options:
        for key, inner in option.get("properties", {}).items():
            yield from _schema(f"{name} {key}", inner, definitions, required=key in option.get("required", ()))
        for inner in (option.get("items"), option.get("additionalProperties")):
            if inner and isinstance(inner, dict):
                yield from _schema(f"{name} *", inner, definitions)


def tools():
    with patch.dict("os.environ", LATHE_HOME="empty-home"):
        for tool in lathe_json("tools", "list"):
            yield from _schema(f"{tool['group']}/{tool['name']}", tool["parameters"], {})


def settings():
    schema = TypeAdapter(internals.Settings).json_schema()
    yield from _schema("settings.toml", schema, schema["$defs"])


def routes():
    async def ask_each():
        async with internals.App() as app:
            server = internals.ApiServer(app, port=0)
            await server.start()
            headers = {"Authorization": f"Bearer {server.token}"}
            async with httpx.AsyncClient(base_url=server.url, headers=headers, trust_env=False) as http:
                body = {"model": "default", "messages": [{"role": "user", "content": "Hi"}]}
                return {
                    "GET /v1/models": await http.get("/models"),
                    "GET /v1/models/NAME": await http.get("/models/mine"),
                    "GET /v1/models/UNKNOWN": await http.get("/models/nonesuch"),
                    "POST /v1/chat/completions": await http.post("/chat/completions", json=body),
                }

    with _scripted(say("Hello.")):
        for route, response in asyncio.run(ask_each()).items():
            yield route, {"status": response.status_code}
            yield from _json_fields(f"{route}: ", response.json())


SECTIONS = {it.__name__: it for it in (python, context, commands, json_output, events, tools, settings, routes)}


def describe(section):
    return dict(SECTIONS[section]())
