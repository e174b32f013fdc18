import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lathe
from lathe.documents import lines
from lathe.plugins.mcp.importing import read_servers


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff")))
def test_utf8_is_never_taken_for_something_else(text):
    assert lathe.decode_text(f"a {text}\n".encode(), "file").text == f"a {text}\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("café", "cp1252"),
        ("Item,Price\nPears,£5\n", "cp1252"),
        ("Il est à Paris", "cp1252"),
        ("año,niño\n", "cp1252"),
        ("The rent is £950 a month, payable in advance.\n", "cp1252"),
        ("Nombre;Año;Importe\nMuñoz;2024;12,50\nPeña;2023;3,00\n", "cp1252"),
        ("plain\n" * 100_000 + "café au lait\n", "cp1252"),
        ("plain\n" * 100_000 + "a → b\n", "utf-8"),
        ("\x1b[31mred\x1b[0m\n", "utf-8"),
        ("1+AGE-2 ~{x~}\n", "utf-8"),
        ("GIF89a is a format\n", "utf-8"),
        ("MZ, BM and ID3\n", "utf-8"),
        ("# coding: latin-1\nname = 'é'\n", "utf-8"),
        ('<meta charset="utf-8">café au lait\n', "cp1252"),
        ("", "utf-8"),
        ("名称,数量\n苹果,12\n香蕉,7\n", "gbk"),
        ("Привет", "cp1251"),
        ("名前,年齢\n佐藤,30\n", "shift_jis"),
        ("Zażółć gęślą jaźń\n", "cp1250"),
        ("Příliš žluťoučký kůň\n", "cp1250"),
        ("안녕하세요 세계\n", "euc-kr"),
        ("Grüße aus Köln\n", "utf-32"),
        ("Grüße aus Köln\n", "utf-32-be"),
        ("Grüße aus Köln\n", "utf-16-le"),
    ],
    ids=lambda value: ascii(value[-12:]),
)
def test_awkward_text_is_read_as_it_was_written(text, encoding):
    assert lathe.decode_text(text.encode(encoding), "file").text == text
    assert "".join(section.text for section in lathe.extract(text.encode(encoding)).sections) == text


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("Привет, мир".encode() + b"\x98!\n", "Привет, мир\ufffd!\n"),
        ("Grüße → ".encode() + "→".encode()[:2], "Grüße → \ufffd"),
        (b"before\n" + b"\0" * 4096 + b"after\n", "before\nafter\n"),
    ],
)
def test_a_little_damage_does_not_lose_the_text(data, text):
    assert lathe.extract(data).text == text


def test_an_unclear_encoding_is_said_to_be():
    assert "encoding is unclear" in lathe.extract("İstanbul'da yaşıyorum".encode("cp1254")).text
    assert lathe.extract("Привет, как у тебя дела?".encode("cp1251")).omissions == ()


def test_the_end_of_a_log_is_read_whichever_character_its_last_block_starts_in(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "BLOCK", 1024)
    for extra in range(4):
        (path := tmp_path / "a.log").write_text("plain\n" * 400 + "→→→→→→\n" * 9 + "." * extra + "ü", "utf-8")
        assert lines.read_lines(path, -2) == "→→→→→→\n" + "." * extra + "ü"


def test_an_edit_keeps_one_encoding_or_is_refused(tmp_path):
    (path := tmp_path / "a").write_bytes("名称,数量\n苹果,12\n香蕉,7\n".encode("gbk"))
    assert lathe.read_text_file(path).encode("苹果é").decode("gbk") == "苹果é"
    with pytest.raises(lathe.ToolError, match="cannot hold"):
        lathe.read_text_file(path).encode("ñ")
    path.write_bytes("Привет, мир".encode() + b"\x98")
    with pytest.raises(lathe.ToolError, match="would lose"):
        lathe.read_text_file(path)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(
    st.lists(st.text("ab→", max_size=40), min_size=1, max_size=12),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8-sig", "utf-16", "utf-32"]),
    st.integers(-14, 14),
    st.integers(-14, 14),
)
def test_a_range_read_in_blocks_is_that_slice_of_the_whole(tmp_path, monkeypatch, rows, end, encoding, start, stop):
    monkeypatch.setattr(lines, "BLOCK", 64)
    (path := tmp_path / "a").write_bytes(end.join(rows).encode(encoding))
    whole = io.StringIO("\n".join(rows)).readlines()
    if wanted := "".join(whole[start - (start > 0) : (stop + (stop < 0)) or None]):
        assert lines.read_lines(path, start, stop) == wanted
    else:
        with pytest.raises(lathe.ToolError, match=f"lines 1 to {len(whole)}"):
            lines.read_lines(path, start, stop)


def test_a_list_of_mcp_servers_is_imported_in_its_own_encoding(tmp_path):
    (path := tmp_path / "mcp.json").write_text(
        '{"mcpServers": {"a": {"command": "x", "args": ["Документы"]}}}', "cp1251"
    )
    assert "Документы" in repr(read_servers(path)[0].entry)
