"""Turns schemas into rules of an llguidance grammar, in any family's notation.

llguidance's own JSON compiler fixes the order of keys, so that an optional argument, once passed
over, is lost; and it knows only JSON. So it gets the strings and numbers, and the structure is built here.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any

from llguidance import LLMatcher, regex_to_lark

from lathe.engine.formats import schemas
from lathe.engine.formats.schemas import Schema

ANY_TEXT = "/(?s:.*)/"

_STRING_KEYS = ("minLength", "maxLength", "pattern", "format")
_NUMBER_KEYS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_UNCHECKED = ("$ref", "not", "if", "contains", "uniqueItems", "dependentRequired", "minProperties", "maxProperties")
_DATE = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_TIME = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]\d\d:\d\d)?"
_FORMATS = {
    "date": _DATE,
    "time": _TIME,
    "date-time": f"{_DATE}T{_TIME}",
    "email": r"[^@\s]+@[^@\s]+",
    "ipv4": r"\d{1,3}(\.\d{1,3}){3}",
    "uuid": r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
}
_INTEGER = r"-?(0|[1-9]\d{0,99})"
_NUMBERS = {"integer": _INTEGER, "number": _INTEGER + r"(\.\d{1,40})?([eE][+-]?\d{1,2})?"}
"""Bounded, so that every number is finite and a model that repeats a digit is stopped."""
_MAX_ORDERED = 63  # a rule's parameter has 64 bits, one for each key seen so far
_MAX_DEPTH = 40


def literal(text: str) -> str:
    return json.dumps(text)


def either(options: Iterable[str]) -> str:
    return f"({' | '.join(dict.fromkeys(options))})"


def regex(pattern: str) -> str:
    return f"/{regex_to_lark(pattern, 'dw')}/"


def ended_by(body: str, end: str) -> str:
    """Text with no escapes, which the first ``end`` closes."""
    return f"(({body} {literal(end)}) & ~({ANY_TEXT} {literal(end)} /(?s:.+)/))"


class Notation:
    """How values are spelled. This one is JSON, spaced as chat templates write it."""

    comma = literal(", ")
    colon = literal(": ")
    any_key = r'/"[^"\\\x00-\x1f]*"/'

    def key(self, name: str) -> str:
        return literal(json.dumps(name, ensure_ascii=False))

    def order(self, names: Iterable[str]) -> list[str]:
        """The order in which the model has seen the keys."""
        return list(names)

    def constant(self, value: Any) -> str:
        return literal(json.dumps(value, ensure_ascii=False))

    def string(self, rules: "GrammarRules", limits: Schema) -> str:
        escapes = {"json_allow_general_unicode_escapes": True}
        if (shape := limits.get("format")) and "pattern" not in limits:
            limits = {**limits, "pattern": f"^{_FORMATS[shape]}$"}
        return rules.json({"type": "string", **{k: v for k, v in limits.items() if k != "format"}}, **escapes)


JSON = Notation()


class GrammarRules:
    """The rules for one schema. Methods return expressions, and ``lark`` has the definitions that those use."""

    def __init__(self, root: Schema, prefix: str, notation: Notation) -> None:
        self.root = root
        self.notation = notation
        self.loosened: set[str] = set()
        """The keywords that the rules do not enforce."""
        self._prefix = prefix
        self._lines: list[str] = []
        self._names: dict[str, str] = {}
        self._count = 0
        self._depth = 0

    @property
    def lark(self) -> str:
        return "\n".join(self._lines)

    def terminal(self, expression: str) -> str:
        return self._define(expression, lambda: expression, str.upper)

    def json(self, schema: Schema, **options: bool) -> str:
        source = "%json " + json.dumps({"x-guidance": {"whitespace_flexible": False, **options}, **schema})
        return self._define(source, lambda: source)

    def value(self, schema: Any) -> str:
        def make() -> str:
            return either(map(self.branch, self.branches(schema)))

        if self._depth > _MAX_DEPTH and schema:
            self.loosened.add("nesting")
            schema = {}
        return self._define(json.dumps(schema), make)

    def branches(self, schema: Any) -> list[Schema]:
        found = schemas.branches(schema, self.root)
        self.loosened.update(key for branch in found for key in _UNCHECKED if branch.get(key))
        return found

    def branch(self, schema: Schema) -> str:
        if choices := self.choices(schema):
            # All of the texts are one terminal: the lexer follows hundreds of them far faster than the parser.
            texts = [self.notation.constant(choice) for choice in choices if isinstance(choice, str)]
            others = [self._constant(choice) for choice in choices if not isinstance(choice, str)]
            return either([self.terminal(either(texts)), *others] if texts else others)
        match schema.get("type"):
            case "string":
                return self.notation.string(self, self.limits(schema))
            case "number" | "integer" as kind:
                limits = self.limits(schema)
                return self.json({"type": kind, **limits}) if limits else self.terminal(regex(_NUMBERS[kind]))
            case "boolean":
                return either(map(self._constant, (True, False)))
            case "null":
                return self._constant(None)
            case "array":
                return self._array(schema)
            case "object":
                return self._object(schema, open_ended=not schemas.properties(schema))
        return either(self.branch({"type": kind}) for kind in schemas.TYPES if kind != "integer")

    def choices(self, schema: Schema) -> list[Any]:
        """The values of an ``enum`` that also have the right type."""
        if not isinstance(listed := schema.get("enum"), list):
            return []
        choices = [value for value in listed if "type" not in schema or schemas.fits(value, schema["type"])]
        if not choices:
            self.loosened.add("enum")
        return choices

    def limits(self, schema: Schema) -> Schema:
        """Those limits on a string or a number that llguidance can compile."""
        keys = _STRING_KEYS if schema["type"] == "string" else _NUMBER_KEYS
        limits = {key: schema[key] for key in keys if key in schema}
        if str(limits.get("format")) not in _FORMATS:
            limits.pop("format", None)  # any other format is only a note to the reader
        kept: Schema = {}
        for key, limit in limits.items():
            if LLMatcher.validate_grammar("start: %json " + json.dumps({"type": schema["type"], **kept, key: limit})):
                self.loosened.add(key)
            else:
                kept[key] = limit
        return kept

    def text(self, limits: Schema, character: str = "(?s:.)") -> str:
        """A terminal's expression for the inside of a string."""
        parts = [f"/{character}{{{limits.get('minLength', 0)},{limits.get('maxLength', '')}}}/"]
        if "format" in limits:
            parts.append(regex(_FORMATS[limits["format"]]))
        if pattern := limits.get("pattern"):
            search = regex(_whole_match(pattern))
            if LLMatcher.validate_grammar(f"start: {search}"):
                self.loosened.add("pattern")
            else:
                parts.append(search)
        return f"({' & '.join(parts)})"

    def arguments(self) -> str:
        """The root schema as an object. With no properties it is empty, not free."""
        return self._object(schemas.arguments(self.root), open_ended=False)

    def members(
        self,
        schema: Schema,
        *,
        key: Callable[[str], str],
        any_key: str,
        value: Callable[[Any], str],
        between: str,
        open_ended: bool = False,
    ) -> str:
        """An object's keys and values.

        Required keys come in order, so that they can be forced. An optional key may come anywhere
        after the required ones that are listed before it, and no key comes twice.
        """
        self.loosened.update(word for word in (*_UNCHECKED, "patternProperties") if schema.get(word))
        needed = schemas.required(schema)
        others = schema.get("additionalProperties", open_ended)
        others = True if schema.get("patternProperties") else others
        listed = schemas.properties(schema) | {
            name: others for name in needed if name not in schemas.properties(schema)
        }
        names = self.notation.order(name for name in listed if listed[name] is not False)
        pairs = {name: f"{self.terminal(key(name))} {value(listed[name])}" for name in names}
        extra = []
        if others is not False:
            unlisted = f"({any_key}) & ~{either(map(key, names))}" if names else any_key
            extra.append(f"{self.terminal(unlisted)} {value(others)}")
        if len(names) > _MAX_ORDERED or len(needed) == len(names):
            optional = [pair for name, pair in pairs.items() if name not in needed]
            return _in_sequence([pair for name, pair in pairs.items() if name in needed], optional + extra, between)
        item, rest = self._name(), self._name()
        options, ready = [], "true"
        for bit, (name, pair) in enumerate(pairs.items()):
            options.append(f"{pair} {rest}::set_bit({bit}) %if and(bit_clear({bit}), {ready})")
            ready = f"bit_set({bit})" if name in needed else ready
        options += [f"{pair} {rest}::_ %if {ready}" for pair in extra]
        room = "true" if extra else f"not(is_ones([0:{len(names)}]))"
        self._lines.append(f"{item}::_ : " + "\n  | ".join(options))
        self._lines.append(f'{rest}::_ : "" %if {ready}\n  | {between} {item}::_ %if {room}')
        whole = self._define(item, lambda: f"{item}::0x0")
        return whole if needed else f"{whole}?"

    def _object(self, schema: Schema, *, open_ended: bool) -> str:
        notation = self.notation
        members = self.members(
            schema,
            key=lambda name: f"({notation.key(name)} {notation.colon})",
            any_key=f"{notation.any_key} {notation.colon}",
            value=self.value,
            between=notation.comma,
            open_ended=open_ended,
        )
        return f'"{{" {members} "}}"'

    def _array(self, schema: Schema) -> str:
        comma, items = self.notation.comma, schema.get("items", {})
        least, most = (schema.get(key) if type(schema.get(key)) is int else None for key in ("minItems", "maxItems"))
        if isinstance(fixed := schema.get("prefixItems", items), list) and fixed:
            if (most or len(fixed)) == len(fixed):
                return f'"[" {f" {comma} ".join(map(self.value, fixed))} "]"'
            self.loosened.add("prefixItems")
            items = {}
        if most == 0:
            return '"[" "]"'
        item = self.value(items)
        more = f"({comma} {item}){{{max((least or 0) - 1, 0)},{most - 1 if most else ''}}}" if most != 1 else ""
        return f'"[" ({item} {more}){"" if least else "?"} "]"'

    def _constant(self, value: Any) -> str:
        if isinstance(value, list):
            return self._array({"prefixItems": [{"const": item} for item in value], "maxItems": len(value)})
        if isinstance(value, dict):
            members = {name: {"const": item} for name, item in value.items()}
            return self._object({"properties": members, "required": list(value)}, open_ended=False)
        return self.terminal(self.notation.constant(value))

    def _name(self) -> str:
        self._count += 1
        return f"{self._prefix}_{self._count}"

    def _define(self, identity: str, make: Callable[[], str], case: Callable[[str], str] = str.lower) -> str:
        """Names a rule before making it, so that a schema can refer to itself."""
        identity = case("a") + identity
        if identity not in self._names:
            name = self._names[identity] = case(self._name())
            self._depth += 1
            self._lines.append(f"{name}: {make()}")
            self._depth -= 1
        return self._names[identity]


def _in_sequence(needed: list[str], optional: list[str], between: str) -> str:
    more = f"({between} {either(optional)})*" if optional else ""
    if needed:
        return f"{f' {between} '.join(needed)} {more}"
    return f"({either(optional)} {more})?" if optional else ""


def _whole_match(pattern: str) -> str:
    """A schema's pattern may match anywhere, but a terminal must match all of its text."""
    if pattern.startswith("^") and pattern.endswith("$") and not pattern.endswith("\\$"):
        return pattern[1:-1].replace("$|^", "|")
    before, pattern = ("", pattern[1:]) if pattern.startswith("^") else ("(?s:.*)", pattern)
    anchored = pattern.endswith("$") and not pattern.endswith("\\$")
    return f"{before}({pattern[:-1]})" if anchored else f"{before}({pattern})(?s:.*)"
