"""Reading GGUFs and their names."""

import os
from contextlib import suppress

import pytest
from gguf import GGUFReader
from hypothesis import given
from hypothesis import strategies as st

from lathe.core.errors import ModelError
from lathe.library import names
from lathe.library.gguf_header import check_model, read_facts
from tests.support.cache import llama_source
from tests.support.hub import tiny_gguf
from tests.support.portable import needs_fifo


@pytest.mark.parametrize(
    ("name", "quant"),
    [
        ("Qwen3.5-4B-Q4_K_M.gguf", "Q4_K_M"),
        ("Qwen3.6-35B-A3B-UD-Q4_K_XL.gguf", "UD-Q4_K_XL"),
        ("gpt-oss-20b-mxfp4.gguf", "MXFP4"),
        ("mistral-7b-v0.1.Q8_0.gguf", "Q8_0"),
        ("tiny_iq2_xxs.GGUF", "IQ2_XXS"),
        ("BF16/big-00001-of-00003.gguf", "BF16"),
        ("qwq-32b.gguf", ""),
    ],
)
def test_a_file_name_gives_its_quantisation(name, quant):
    assert names.quant(name) == quant


def test_facts_of_a_real_model_give_its_true_cache_size(granite):
    check_model(granite)
    facts = read_facts(granite)
    assert (facts.size, facts.trained_context, facts.chats) == (granite.stat().st_size, 32768, True)
    assert facts.cache_per_token == 28 * 4 * 64 * 2 * 2  # layers, heads, width, key and value, bytes


def test_the_small_test_file_is_a_gguf_to_the_reference_reader(tmp_path):
    (path := tmp_path / "tiny.gguf").write_bytes(tiny_gguf(4000))
    assert GGUFReader(path).tensors[0].data.tobytes() == path.read_bytes()[-4000:]


@pytest.fixture(scope="session")
def vocabularies():
    return llama_source() / "models"


def test_real_embedding_models_are_told_from_chat_models(vocabularies):
    assert read_facts(vocabularies / "ggml-vocab-gemma-4.gguf").chats
    assert not read_facts(vocabularies / "ggml-vocab-bert-bge.gguf").chats


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "not a GGUF"),
        (b"version https://git-lfs.github.com/spec/v1\n", "not a GGUF"),
        (b"GGUF\x09\0\0\0" + bytes(16), "version 9"),
        (b"GGUF\x03\0\0\0" + b"\xff" * 16, "damaged"),
        (tiny_gguf()[:60], "damaged"),
        (tiny_gguf()[:-1], "incomplete"),
        (tiny_gguf(pooling_type=1), "embedding"),
    ],
    ids=["empty", "text", "newer", "huge counts", "cut header", "one byte short", "embedding"],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, content, problem):
    (path := tmp_path / "model.gguf").write_bytes(content)
    with pytest.raises(ModelError, match=problem):
        check_model(path)


@needs_fifo
def test_a_pipe_is_refused_without_waiting_on_it(tmp_path):
    os.mkfifo(tmp_path / "pipe.gguf")
    with pytest.raises(ModelError, match="not a file"):
        check_model(tmp_path / "pipe.gguf")


@given(st.dictionaries(st.integers(0, 290), st.sampled_from([0, 8, 9, 127, 255]), min_size=1, max_size=4))
def test_any_damage_to_a_header_is_harmless_or_a_clear_error(tmp_path_factory, damage):
    content = bytearray(tiny_gguf(400))
    for position, byte in damage.items():
        content[position] = byte
    (path := tmp_path_factory.getbasetemp() / "damaged.gguf").write_bytes(content)
    with suppress(ModelError):
        check_model(path)
        assert read_facts(path).size == len(content)
