import threading

import psutil
import pytest

from lathe import ToolError, extract
from lathe.documents import worker
from tests.documents.samples import parsers, pdf, slow_pdf


@pytest.fixture(autouse=True)
def no_parsers():
    worker.PARSERS.close()


def test_one_process_serves_file_after_file_and_is_replaced_if_it_dies():
    extract(pdf("first of three"))
    (parser,) = parsers()
    with pytest.raises(ToolError):
        extract(b"%PDF-1.4 and no more")
    assert extract(pdf("second of three")).text == "second of three" and parsers() == [parser]
    parser.kill()
    parser.wait(5)
    assert extract(pdf("third of three")).text == "third of three"


def test_stop_ends_the_parsing():
    threading.Timer(0.7, (stop := threading.Event()).set).start()
    with pytest.raises(ToolError, match="stopped"):
        extract(slow_pdf(), cancelled=stop)
    assert not parsers()


@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("LONGEST_PARSE", 0.5, "too long"), ("MOST_MEMORY", 10**8, "memory")]
)
def test_a_limit_ends_the_parsing(monkeypatch, limit, value, cause):
    monkeypatch.setattr(worker, limit, value)
    with pytest.raises(ToolError, match=cause):
        extract(slow_pdf())
    assert not parsers()


def test_an_idle_parser_goes_away(monkeypatch):
    monkeypatch.setattr(worker.PARSERS, "idle_seconds", 0.3)
    extract(pdf("then idle"))
    assert not psutil.wait_procs(parsers(), 10)[1]
