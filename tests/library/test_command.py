"""``lathe models``."""

import json
import signal

import pytest
from click.testing import CliRunner

from lathe.cli import cli
from lathe.library.catalogue import catalogue
from tests.support.hub import Fault, tiny_gguf
from tests.support.office import office_fixture  # noqa: F401
from tests.support.portable import needs_added_authority, needs_signals


def models(*arguments):
    return CliRunner().invoke(cli, ["models", *arguments], catch_exceptions=False)


def listed():
    return [(row["name"], row["downloaded"], row["default"]) for row in json.loads(models("list", "--json").stdout)]


def test_pull_add_default_and_remove(hub, workspace):
    assert listed() == [] and "lathe models pull" in models("list").output
    hub.publish("acme/tiny", {"tiny-Q4_K_M.gguf": tiny_gguf(), "tiny-Q8_0.gguf": tiny_gguf(fill=2)})
    (workspace / "mine.gguf").write_bytes(tiny_gguf())
    assert models("pull", "acme/tiny:q8_0").stdout == "tiny-Q8_0 is ready, and is the default model.\n"
    assert models("add", "mine.gguf").stdout == "mine is ready.\n"
    models("default", "mine")
    assert models("default").stdout == "mine\n"
    assert listed() == [("tiny-Q8_0", True, False), ("mine", False, True)]
    assert "was kept" in models("remove", "mine").stdout
    assert models("remove", "tiny-Q8_0").stdout == "Deleted tiny-Q8_0.\n"
    assert listed() == [] and (workspace / "mine.gguf").exists()


@pytest.mark.parametrize("arguments", [("pull", "acme/none"), ("add", "none.gguf"), ("add", "."), ("remove", "none")])
def test_a_mistake_gets_one_line_and_a_failing_status(workspace, arguments):
    result = models(*arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1) and result.stderr.startswith("Error: ")


def test_pull_alone_fetches_what_the_catalogue_recommends(hub):
    for number, listing in enumerate(catalogue()):
        hub.publish(listing.repo, {f"model-{listing.quant}.gguf": tiny_gguf(fill=number)})
    (best,) = [row["reference"] for row in json.loads(models("catalogue", "--json").stdout) if row["recommended"]]
    models("pull")
    assert [row["source"] for row in json.loads(models("list", "--json").stdout)] == [best.partition(":")[0]]
    assert "limits commercial use" in models("pull", "LiquidAI/LFM2.5-2.6B-GGUF").stderr


@needs_added_authority
def test_a_proxy_and_the_offices_authority_carry_both_the_look_up_and_the_file(hub, office, monkeypatch):
    hub.publish("acme/tiny", {"tiny.gguf": tiny_gguf()})
    monkeypatch.setenv("HF_ENDPOINT", hub.move_into(office))
    monkeypatch.setenv("https_proxy", office.proxy)
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.0/8,::1,fd00::/8")
    assert "system's store" in models("pull", "acme/tiny").stderr and len(office.seen) == 1
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", str(office.certificate))
    assert models("pull", "acme/tiny").exit_code == 0
    assert office.seen[1:] == ["CONNECT hub.test:443", "CONNECT hub.test:443", "CONNECT storage.test:443"]


@needs_signals
def test_ctrl_c_pauses_and_the_list_says_how_to_go_on(hub, start_lathe):
    hub.publish("acme/tiny", {"tiny-Q8_0.gguf": tiny_gguf()})
    hub.faults = [Fault(stall_after=100_000)]
    child = start_lathe("models", "pull", "acme/tiny")
    assert hub.stalled.wait(120)
    child.send_signal(signal.SIGINT)
    assert "Traceback" not in child.communicate()[1]
    assert "`lathe models pull acme/tiny:Q8_0` goes on" in models("list").stderr
