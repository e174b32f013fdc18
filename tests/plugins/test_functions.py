"""A typed Python function becomes a tool."""

import datetime
import enum
import functools
import json
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

import lathe
from lathe.plugins.functions import as_tool
from lathe.plugins.outputs import to_result
from tests.plugins.support import User


class Size(enum.Enum):
    SMALL = "small"
    LARGE = "large"


@dataclass
class Point:
    x: int
    y: int = 0


class Order(BaseModel):
    title: str
    count: int = Field(ge=1)
    at: list[Point] = []


@pytest.fixture
def run(app):
    async def run(function, /, **arguments):
        user = User(app)
        user.chat.functions = app.tools.own([function])
        return await user.call(user.chat.functions[0].name, **arguments)

    return run


def properties(function):
    return as_tool(function).definition.parameters["properties"]


def test_the_signature_becomes_the_schema():
    def search(
        query: Annotated[str, "What to find"],
        mode: Literal["any", "all"] = "any",
        tags: list[str] = [],  # noqa: B006
        limit: Annotated[int, Field(ge=1, description="At most")] = 10,
        note: Annotated[str, "A note"] | None = None,
    ):
        """Search the notes."""

    definition = as_tool(search).definition
    assert (definition.name, definition.description) == ("search", "Search the notes.")
    assert definition.parameters == {
        "type": "object",
        "additionalProperties": False,
        "required": ["query"],
        "properties": {
            "query": {"type": "string", "description": "What to find"},
            "mode": {"type": "string", "enum": ["any", "all"], "default": "any"},
            "tags": {"type": "array", "items": {"type": "string"}, "default": []},
            "limit": {"type": "integer", "minimum": 1, "description": "At most", "default": 10},
            "note": {"anyOf": [{"type": "string"}, {"type": "null"}], "description": "A note", "default": None},
        },
    }


@pytest.mark.parametrize(
    "docstring",
    [
        "Greet someone.\n\nArgs:\n    name: Who to\n        greet.\n\nReturns:\n    A greeting.",
        "Greet someone.\n\nParameters\n----------\nname : str\n    Who to greet.",
        "Greet someone.\n\n:param name: Who to greet.\n:returns: A greeting.",
    ],
)
def test_each_docstring_style_describes_parameters(docstring):
    def greet(name: str): ...

    greet.__doc__ = docstring
    assert as_tool(greet).definition.description == "Greet someone."
    assert properties(greet)["name"]["description"] == "Who to greet."


def test_a_parameter_without_a_type_is_text_or_like_its_default():
    found = properties(lambda word, times=2, loud=False, anything=None, marker=object(): None)  # noqa: B008
    assert [schema.get("type") for schema in found.values()] == ["string", "integer", "boolean", None, None]


async def test_arguments_arrive_as_the_types_declared(run, workspace):
    seen = []

    def take(
        order: Order, point: Point, size: Size, day: datetime.date, pair: tuple[int, float], to: lathe.ResolvedPath
    ):
        seen.extend([order, point, size, day, pair, to])

    order = {"title": "Tea", "count": 2, "at": [{"x": 1}]}
    await run(take, order=order, point={"x": 3, "y": 4}, size="large", day="2024-02-29", pair=[1, 2], to="a/../b")
    assert seen == [
        Order(title="Tea", count=2, at=[Point(1)]),
        *(Point(3, 4), Size.LARGE, datetime.date(2024, 2, 29), (1, 2.0), workspace.resolve() / "b"),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "'order' is a required"),
        ({"order": {"title": "Tea", "count": 0}}, "order.count"),
        ({"order": {"title": "Tea", "count": 1}, "day": "soon"}, "Argument day"),
        ({"order": {"title": "Tea", "count": 1}, "colour": "red"}, "colour"),
    ],
)
async def test_a_wrong_argument_is_named_and_nothing_runs(run, arguments, cause):
    def take(order: Order, day: datetime.date | None = None):
        pytest.fail("it ran")

    assert cause in (await run(take, **arguments)).error


async def test_any_parameter_name_and_kind_works(run):
    def odd(first: int, /, schema: str, _private: str, model_config: str, *rest: int, json: str, **more):
        return [first, schema, _private, model_config, json, more]

    result = await run(odd, first=1, schema="a", _private="b", model_config="c", json="d", other=2)
    assert result.output == [1, "a", "b", "c", "d", {"other": 2}]


async def test_user_and_context_are_hidden_and_cannot_be_set_by_the_model(run, workspace):
    def who(user: str, here: lathe.Context, **more):
        return [user, str(here.workspace.root), more]

    assert properties(who) == {}
    name, root, more = (await run(who, user="someone else")).output
    assert (name != "someone else", root, more) == (True, str(workspace.resolve()), {})


async def test_every_kind_of_callable_works(run):
    def add(a: int, b: int = 1):
        """Add."""
        return a + b

    async def later(a: int):
        return a + 1

    class Adder:
        def __call__(self, a: int):
            return a + 1

        async def method(self, a: int):
            return a + 1

    @functools.wraps(later)
    def wrapped(*arguments, **named):
        return later(*arguments, **named)

    for function in (add, later, wrapped, Adder(), Adder().method, functools.partial(add, b=1), functools.cache(add)):
        assert (await run(function, a=1)).output == 2
    assert as_tool(functools.partial(add, b=1)).definition.description == "Add."


async def test_blocking_work_stays_off_the_event_loop_even_in_a_generator(run):
    def threads():
        yield threading.get_ident()

    assert (await run(threads)).output != [threading.get_ident()]


@pytest.mark.parametrize("key", ["parameters", "input_schema", "inputSchema"])
async def test_an_explicit_definition_replaces_the_derived_one(run, key):
    schema = {"type": "object", "properties": {"n": {"type": "integer", "maximum": 5}}, "required": ["n"]}

    @lathe.tool(definition={"type": "function", "function": {"name": "twice", "description": "Double.", key: schema}})
    def double(n, lock: threading.Thread | None = None):
        return n * 2

    assert as_tool(double).definition == lathe.Definition("twice", "Double.", schema)
    assert (await run(double, n=4)).output == 8
    assert "maximum" in (await run(double, n=6)).error


async def test_an_explicit_definition_types_a_function_that_has_no_annotations(run):
    schema = {"type": "object", "properties": {"n": {"type": "integer"}, "scale": {"type": "number"}}}
    scaled = lathe.tool(lambda n, scale=2: n * scale, definition=lathe.Definition("scaled", "", schema))
    assert (await run(scaled, n=4, scale=0.5)).output == 2


def test_a_function_that_cannot_be_a_tool_says_why():
    def start(thread: threading.Thread): ...

    def unknown(thing: "Missing"): ...  # noqa: F821

    for function, cause in ((start, "start cannot be a tool.*Thread"), (unknown, "Missing"), (7, "not a function")):
        with pytest.raises(lathe.LatheError, match=cause):
            as_tool(function)


@pytest.mark.parametrize(
    ("value", "output", "view"),
    [
        ("text", "text", None),
        (None, None, None),
        (Order(title="Tea", count=1), {"title": "Tea", "count": 1, "at": []}, None),
        ({"day": datetime.date(2024, 1, 2), "n": float("nan")}, {"day": "2024-01-02", "n": "NaN"}, None),
        (lathe.Table(["a"], [(Size.SMALL,)]), {"columns": ["a"], "rows": [["small"]]}, lathe.Table),
        (lathe.Html("<b>x</b>"), "The page is shown to the user.", lathe.Html),
        (lathe.Image.from_bytes(b"x"), "The image is shown to the user.", lathe.Image),
        (Path("a.txt"), "The file is at a.txt", lathe.File),
        (lathe.File(Path("a.txt")), "The file is at a.txt", lathe.File),
    ],
)
def test_each_kind_of_return_value_becomes_a_result(value, output, view):
    result = to_result(value)
    assert (result.output, [type(it) for it in result.views]) == (output, [view] if view else [])
    assert lathe.Result.from_json(json.loads(json.dumps(result.to_json()))) == result


@given(
    st.recursive(
        st.none() | st.floats() | st.integers() | st.binary() | st.text(st.characters()) | st.just("\ud800"),
        lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.integers(), inner),
        max_leaves=8,
    )
)
def test_whatever_is_returned_can_be_stored_as_json(value):
    assert json.dumps(to_result(value).to_json(), allow_nan=False, ensure_ascii=False).encode()


async def test_failures_become_errors_even_an_exit(run):
    def fail(how: str):
        raise {"tool": lathe.ToolError("Try again."), "bug": KeyError("x"), "exit": SystemExit(3)}[how]

    assert (await run(fail, how="tool")).error == "Try again."
    assert "KeyError" in (await run(fail, how="bug")).error
    assert "SystemExit" in (await run(fail, how="exit")).error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_functions_file_gives_its_own_public_functions_however_it_was_saved(app, workspace, encoding):
    code = 'from __future__ import annotations\nfrom glob import glob\ndef _aid(): ...\ndef cafe(n: int): "Café."'
    (workspace / "mine.py").write_text(code, encoding=encoding, newline="\r\n")
    assert [(tool.name, tool.definition.description) for tool in app.tools.own_code("mine.py")] == [("cafe", "Café.")]


@pytest.mark.parametrize(
    ("code", "cause"),
    [("def f(:", "SyntaxError"), ("x = 1", "no public function"), ("gone.py", "No such file|not found|cannot find")],
)
def test_unusable_functions_say_why(app, code, cause):
    with pytest.raises(lathe.LatheError, match=cause):
        app.tools.own_code(code)
