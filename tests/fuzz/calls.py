"""Fuzzes the call parsers: ``uv run --with atheris python -m tests.fuzz.calls -max_total_time=60``.

No reply may raise or hang, however it is split its result must be the same, and its calls must be plain JSON.
"""

import json
import sys

import atheris

with atheris.instrument_imports(include=["lathe.engine.formats"]):
    from lathe.core.messages import Call, Message
    from lathe.engine.formats import FORMATS
    from lathe.engine.formats.parser import Parser

PROPERTIES = {"text": {"type": "string"}, "data": {"type": "array"}, "maybe": {"type": ["integer", "null"]}, "any": {}}
TOOLS = {"save": {"type": "object", "properties": PROPERTIES}}
SAMPLE = Call("a1b2c3d4e", "save", {"text": "a\n", "data": [1.5, {"b": None}], "maybe": 1, "any": True})


def words(format):
    """Bytes from 128 up stand for these, so that the fuzzer need not find each marker letter by letter."""
    whole = format.write([SAMPLE])
    slices = [part for at in range(8, len(whole), 12) for part in (whole[:at], whole[at:])]
    return [*format.markers, whole, *slices, "\n```\n", "\\ud83d", "\\u", "1e999", "é", "😀", "\u2028", "\x85"]


FAMILIES = [(family(), words(family())) for family in FORMATS.values()]


def parse(format, chunks, flags):
    parser = Parser(format, TOOLS, thinking=bool(flags & 1), verbatim=flags & 12 == 12)
    pieces = [piece for chunk in chunks for piece in parser.feed(chunk)]
    message = Message("assistant", (*pieces, *parser.finish(cut=bool(flags & 2))))
    assert parser.done
    for call in message.calls:
        assert call.name
        json.dumps(call.arguments, allow_nan=False, ensure_ascii=False).encode()
    return message.text, message.thinking, message.calls


def check(data):
    if len(data) < 2:
        return
    format, table = FAMILIES[data[0] % len(FAMILIES)]
    text = "".join(chr(byte) if byte < 128 else table[byte % len(table)] for byte in data[2:])
    size = 1 + (data[1] >> 5)
    whole = parse(format, [text], data[1])
    split = parse(format, [text[at : at + size] for at in range(0, len(text), size)], data[1])
    assert whole == split, (format.name, text, whole, split)


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-max_len=64", "-len_control=0", "-timeout=10", *sys.argv[1:]], check)
    atheris.Fuzz()
