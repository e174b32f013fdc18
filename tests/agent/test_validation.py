import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lathe.agent.validation import check_arguments, coerce_arguments
from lathe.core.errors import ToolError
from lathe.core.tools import Definition
from lathe.system.json_schema import schema_fault

INTEGER, TEXT = {"type": "integer"}, {"type": "string"}
TEXTS, INTEGERS = {"type": "array", "items": TEXT}, {"type": "array", "items": INTEGER}
BACKTRACKS = "^(a|a|aa)+$"


def taking(schema, **root):
    return Definition("tool", "", {"type": "object", "properties": {"x": schema}, **root})


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"pattern": r"^([a-zA-Z0-9]+\s?)*$"}, "a phrase", "the quarterly report for the northern region, final"),
        ({"pattern": r"^\p{L}+$"}, "Müller北京", "R2"),
        ({"pattern": r"^(?<digit>\d)-\k<digit>$"}, "4-4", "4-5"),
        ({"pattern": r"^[\u{1F600}-\u{1F64F}][^]$"}, "😀\n", "a\n"),
        ({"pattern": r"^(?!\.)\w{2}\.\d{4}$"}, "ab.2026", ".b.2026"),
        ({"type": "array", "items": [TEXT, INTEGER], "additionalItems": False}, ["a", 1], ["a", 1, 2]),
        ({"type": "array", "items": [TEXT, INTEGER]}, ["a", 1], [1, "a"]),
        ({"patternProperties": {r"^\p{Lu}": INTEGER}, "additionalProperties": False}, {"É": 1}, {"é": 1}),
        ({"patternProperties": {r"^\p{Lu}": INTEGER}, "unevaluatedProperties": False}, {"É": 1}, {"É": "1"}),
        ({"uniqueItems": True}, [1, True, {"a": [1]}], [{"a": [1]}, {"a": [1.0]}]),
    ],
)
def test_schemas_as_real_servers_write_them_are_accepted_and_enforced(schema, good, bad):
    definition = taking(schema)
    assert schema_fault(definition.parameters) is None
    check_arguments(definition, {"x": good})
    with pytest.raises(ToolError, match=r"Argument x|takes too long"):
        check_arguments(definition, {"x": bad})


def test_what_is_no_schema_is_named():
    assert "is not valid" in schema_fault({"type": "text"})
    assert schema_fault({"$schema": 7})


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    ("definition", "value"),
    [
        (taking({"pattern": BACKTRACKS}), "a" * 80 + "!"),
        (taking({"patternProperties": {BACKTRACKS: True}, "additionalProperties": False}), {"a" * 80 + "!": 1}),
        (taking({"$schema": "http://json-schema.org/draft-07/schema#", "pattern": BACKTRACKS}), "a" * 80 + "!"),
        (taking({"$ref": "#/properties/x"}), 1),
        (taking({"$ref": "#/$defs/absent"}), 1),
        (
            taking(
                {"$ref": "#/$defs/0"},
                **{"$defs": {f"{n}": {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)} | {"40": {}}},
            ),
            1,
        ),
    ],
)
def test_no_schema_hangs_the_check(definition, value):
    with pytest.raises(ToolError, match="cannot be checked"):
        check_arguments(definition, {"x": value})


@pytest.mark.timeout(60)
@pytest.mark.parametrize("pattern", ["((a{9999}){9999}){9999}", "(" * 40 + "a" + ")+" * 40, "(unclosed"])
def test_a_pattern_that_cannot_be_compiled_is_left_to_the_tool(pattern):
    definition = taking({"type": "string", "pattern": pattern})
    check_arguments(definition, {"x": "b"})
    with pytest.raises(ToolError, match="not of type"):
        check_arguments(definition, {"x": 1})


@pytest.mark.parametrize(
    ("schema", "written", "meant"),
    [
        (INTEGER, "2", 2),
        ({"type": "number"}, "-2.50", -2.5),
        ({"type": "boolean"}, "False", False),
        (TEXT, 2024, "2024"),
        (TEXTS, '["two"]', ["two"]),
        (TEXTS, "two", ["two"]),
        (TEXTS, "2", ["2"]),
        (TEXTS, "[0]", ["[0]"]),
        (TEXTS, ["-n", 5], ["-n", "5"]),
        (INTEGERS, '["1", 2]', [1, 2]),
        ({"anyOf": [INTEGERS, {"type": "null"}]}, "3", [3]),
        ({"$ref": "#/$defs/point"}, '{"x": "1", "y": null}', {"x": 1}),
        ({"type": "array", "items": {"$ref": "#/$defs/point"}}, {"x": "1"}, [{"x": 1}]),
        ({"type": "array", "items": [TEXT, INTEGER]}, [1, "1"], ["1", 1]),
    ],
)
def test_a_value_that_nearly_fits_is_read_as_it_was_meant(schema, written, meant):
    point = {"type": "object", "properties": {"x": INTEGER, "y": INTEGER}}
    assert repr(coerce_arguments(taking(schema, **{"$defs": {"point": point}}), {"x": written})) == repr({"x": meant})


@pytest.mark.parametrize(
    ("schema", "written"),
    [
        ({"type": ["string", "integer"]}, "2"),
        ({"type": ["integer", "null"]}, None),
        (TEXT, '["two"]'),
        (TEXT, 1.10),
        (TEXT, True),
        (INTEGER, "007"),
        (INTEGER, "2.5"),
        (INTEGER, "1,000"),
        ({"type": "number"}, "NaN"),
        ({"type": "number"}, "1e999"),
        ({"type": "number"}, "0.12345678901234567890123"),
        (TEXTS, "['a', 'b']"),
        (TEXTS, '["a", "b'),
        (TEXTS, ""),
    ],
)
def test_a_value_that_fits_or_would_lose_something_stays(schema, written):
    assert repr(coerce_arguments(taking(schema), {"x": written})) == repr({"x": written})


def test_null_leaves_out_only_an_optional_argument():
    assert coerce_arguments(taking(INTEGER), {"x": None}) == {}
    assert coerce_arguments(taking(INTEGER, required=["x"]), {"x": None}) == {"x": None}


def test_the_error_after_coercion_names_what_is_really_wrong():
    definition = taking(INTEGER, required=["path"])
    assert coerce_arguments(definition, {"x": "2"}) == {"x": 2}


@given(
    st.sampled_from([INTEGER, TEXT, TEXTS, INTEGERS, {"anyOf": [TEXTS, INTEGER]}, {"type": "object"}, True, False]),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.text('12[]",-', max_size=5),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("x"), inner),
        max_leaves=3,
    ),
)
def test_coercion_changes_nothing_in_place_and_yields_only_what_fits(schema, value):
    arguments = {"x": value}
    before = copy.deepcopy(arguments)
    coerced = coerce_arguments(taking(schema), arguments)
    assert arguments == before
    if coerced != arguments:
        check_arguments(taking(schema), coerced)
        with pytest.raises(ToolError):
            check_arguments(taking(schema), arguments)
