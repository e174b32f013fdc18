"""Downloads from a loopback hub that misbehaves."""

import shutil
from types import SimpleNamespace

import pytest

from lathe.app import App
from lathe.core.errors import ModelError
from lathe.library.hub_errors import NeedsToken
from lathe.library.names import projector_beside
from tests.support.hub import Fault, tiny_gguf

CONTENT = tiny_gguf()
TOKEN = "hf_made_up_for_this_test"


@pytest.fixture(autouse=True)
def tiny(hub):
    hub.publish("acme/tiny", {"tiny-Q4_K_M.gguf": CONTENT})


async def pull(app, reference="acme/tiny"):
    return await app.models.downloads.wait(await app.models.downloads.pull(reference))


@pytest.fixture
async def stalled(app, hub, until):
    """A download that is running, with part of its file on disk."""
    hub.faults = [Fault(stall_after=100_000)]
    download = await app.models.downloads.pull("acme/tiny")
    await until(lambda: download.received > 50_000)
    return download


def model_files(app):
    return sorted(path.name for path in app.paths.models.glob("*/*"))


async def test_a_pulled_model_becomes_the_default_and_is_not_fetched_twice(app, hub):
    entry = await pull(app)
    assert entry.path.read_bytes() == CONTENT
    assert app.models.default() == (await app.models.get("ACME/tiny:q4_k_m")).name == "tiny-Q4_K_M"
    assert await pull(app) == entry
    assert len(hub.seen_by_storage) == 1
    assert not app.models.index.downloads()


async def test_dropped_connections_resume_for_as_long_as_they_make_headway(app, hub):
    hub.faults = [Fault(drop_after=20_000) for _ in range(9)]
    assert (await pull(app)).path.read_bytes() == CONTENT
    assert hub.ranges == list(range(0, 200_000, 20_000))


@pytest.mark.parametrize(
    "fault",
    [
        Fault(ignore_range=True),
        Fault(416),
        Fault(206, {"Content-Range": "bytes 5-9/10"}, b"12345"),
        Fault(429, {"Retry-After": "0"}),
        Fault(503),
    ],
    ids=["ignores range", "refuses range", "wrong range", "rate limit", "outage"],
)
async def test_a_download_outlasts_a_bad_answer_to_its_resumption(app, hub, fault):
    hub.faults = [Fault(drop_after=70_000), fault]
    assert (await pull(app)).path.read_bytes() == CONTENT


async def test_a_server_that_never_gets_further_is_given_up_on(app, hub):
    hub.faults = [Fault(drop_after=70_000, ignore_range=True) for _ in range(50)]
    with pytest.raises(ModelError, match="connection"):
        await pull(app)
    assert len(hub.ranges) == 7


async def test_wrong_bytes_never_become_a_model(app, hub):
    hub.faults = [Fault(wrong_bytes=True)]
    with pytest.raises(ModelError, match="SHA-256"):
        await pull(app)
    assert not model_files(app) and not await app.models.local()
    assert (await pull(app)).path.read_bytes() == CONTENT


async def test_a_login_page_does_not_cost_what_was_fetched(app, hub):
    hub.faults = [Fault(drop_after=70_000), Fault(200, body=b"<html>Log in</html>")]
    with pytest.raises(ModelError, match="login page"):
        await pull(app)
    assert (await pull(app)).path.read_bytes() == CONTENT
    assert hub.ranges == [0, 70_000, 70_000]


async def test_a_file_that_is_not_a_model_is_not_kept(app, hub):
    hub.publish("acme/junk", {"junk.gguf": b"not a model"})
    with pytest.raises(ModelError, match=r"acme/junk.junk\.gguf is not a GGUF"):
        await pull(app, "acme/junk")
    assert not model_files(app)


async def test_a_split_model_comes_whole_and_goes_whole(app, hub):
    parts = {f"Q8_0/big-Q8_0-0000{number}-of-00002.gguf": tiny_gguf(fill=number) for number in (1, 2)}
    hub.publish("acme/big", parts)
    entry = await pull(app, "acme/big")
    assert (entry.name, entry.path.name) == ("big-Q8_0", "big-Q8_0-00001-of-00002.gguf")
    assert [path.read_bytes() for path in sorted(entry.path.parent.iterdir())] == list(parts.values())
    assert await app.models.local() == [entry]
    await app.models.remove(entry.name)
    assert not entry.path.parent.exists()


async def test_a_new_version_takes_the_old_ones_place_and_a_namesake_does_not(app, hub):
    old = await pull(app)
    hub.publish("acme/tiny", {"tiny-Q4_K_M.gguf": tiny_gguf(fill=2)})
    hub.publish("other/tiny", {"tiny-Q4_K_M.gguf": tiny_gguf(fill=3)})
    new, namesake = await pull(app), await pull(app, "other/tiny")
    assert (new.name, namesake.name) == (old.name, f"{old.name}-2")
    assert new.path.read_bytes() == tiny_gguf(fill=2) and not old.path.exists()


async def test_a_gated_repository_takes_a_token_which_never_reaches_storage(app, hub, monkeypatch):
    hub.gated["acme/tiny"] = TOKEN
    with pytest.raises(NeedsToken, match=r"gated.*lathe keys set huggingface"):
        await pull(app)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    hub.faults = [Fault(drop_after=70_000)]
    assert (await pull(app)).path.read_bytes() == CONTENT
    assert [seen.headers.get("authorization") for seen in hub.seen_by_storage] == [None, None]
    assert TOKEN not in (app.paths.models / "library.json").read_text()


async def test_the_token_does_not_follow_a_redirected_look_up_either(app, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    hub.api_faults, hub.faults = [Fault(307, {"Location": f"{hub.storage_url}/moved"})], [Fault(404)]
    with pytest.raises(ModelError, match="does not have"):
        await pull(app)
    assert [seen.headers.get("authorization") for seen in hub.seen + hub.seen_by_storage] == [f"Bearer {TOKEN}", None]


async def test_a_repositorys_name_does_not_remove_one_of_its_two_models(app, hub):
    hub.publish("acme/two", {"two-Q4_0.gguf": CONTENT, "two-Q8_0.gguf": tiny_gguf(fill=2)})
    entries = [await pull(app, f"acme/two:{quant}") for quant in ("Q4_0", "Q8_0")]
    with pytest.raises(ModelError, match="There is no model"):
        await app.models.remove("acme/two")
    assert await app.models.remove("acme/two:Q8_0") == entries[1]


async def test_a_garbled_token_is_refused_without_being_shown(app, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", f"{TOKEN}\nmore")
    with pytest.raises(ModelError, match="token") as raised:
        await pull(app)
    assert TOKEN not in str(raised.value)


async def test_a_full_disk_is_noticed_before_anything_is_fetched(app, hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50 * 10**6))
    with pytest.raises(ModelError, match=r"needs 200 MB of disk space.* 50 MB free"):
        await pull(app)
    assert not hub.seen_by_storage


async def test_pause_lets_the_next_download_go_and_resume_keeps_the_bytes(app, hub, stalled):
    downloads = app.models.downloads
    hub.publish("acme/other", {"other.gguf": tiny_gguf(fill=2)})
    other = await downloads.pull("acme/other")
    assert (stalled.state, other.state) == ("running", "queued")
    assert "/s" in stalled.summary and stalled.summary.endswith("left")
    await downloads.pause(stalled)
    await downloads.wait(other)
    assert stalled.summary.startswith("Paused")
    kept = stalled.received
    downloads.resume(stalled)
    assert (await downloads.wait(stalled)).path.read_bytes() == CONTENT
    assert hub.ranges == [0, 0, kept]


async def test_cancel_leaves_nothing(app, stalled):
    await app.models.downloads.cancel(stalled)
    assert not model_files(app) and not app.models.index.downloads() and not app.models.downloads.items


async def test_a_restart_goes_on_with_a_running_download(app, hub, stalled):
    await app.close()
    async with App() as again:
        again.models.downloads.restore()
        entry = await again.models.downloads.wait(again.models.downloads.items[0])
    assert entry.path.read_bytes() == CONTENT and hub.ranges[1] > 50_000


async def test_a_restart_leaves_a_paused_download_paused(app, stalled):
    await app.models.downloads.pause(stalled)
    async with App() as again:
        again.models.downloads.restore()
        assert [(each.state, each.received) for each in again.models.downloads.items] == [("paused", stalled.received)]


async def test_kept_bytes_that_went_bad_are_fetched_again(app, stalled):
    await app.models.downloads.pause(stalled)
    next(app.paths.models.glob("*/*.part")).write_bytes(bytes(60_000))
    assert (await pull(app)).path.read_bytes() == CONTENT


async def test_a_second_process_waits_and_takes_over_when_the_first_is_killed(app, hub, until, start_lathe):
    hub.faults = [Fault(stall_after=100_000)]
    first = start_lathe("models", "pull", "acme/tiny")
    await until(hub.stalled.is_set)
    download = await app.models.downloads.pull("acme/tiny")
    await until(lambda: "Another Lathe process" in download.note and download.received > 50_000)
    assert not await app.models.local()
    first.kill()
    assert (await app.models.downloads.wait(download)).path.read_bytes() == CONTENT
    assert len(hub.ranges) == 2 and hub.ranges[1] > 50_000


async def test_two_that_pull_one_file_fetch_it_once_and_a_cancel_harms_neither(app, hub, stalled, until):
    async with App() as second, App() as third:
        waiting, dropped = [await each.models.downloads.pull("acme/tiny") for each in (second, third)]
        await until(lambda: waiting.note and dropped.note)
        await third.models.downloads.cancel(dropped)
        hub.release.set()
        assert await second.models.downloads.wait(waiting) == await app.models.downloads.wait(stalled)
    assert hub.ranges == [0] and len(await app.models.local()) == 1


async def test_a_kill_between_the_last_byte_and_the_index_loses_nothing(app, hub, stalled):
    await app.models.downloads.pause(stalled)
    next(app.paths.models.glob("*/*.part")).write_bytes(CONTENT)
    assert (await pull(app)).path.read_bytes() == CONTENT
    assert hub.ranges == [0]


async def test_offline_a_pull_says_so_and_local_models_still_work(app, hub):
    entry = await pull(app)
    hub.close()
    with pytest.raises(ModelError, match="Check the network"):
        await pull(app)
    assert await app.models.local() == [entry] and (await app.models.get()).name == entry.name


async def test_even_the_first_request_asks_for_a_range(app, hub):
    await pull(app)
    assert hub.seen_by_storage[0].headers["range"] == "bytes=0-"


async def test_a_projector_comes_with_its_model_or_later_and_cancelling_it_spares_the_model(app, hub, until):
    entry, projector = await pull(app), tiny_gguf(fill=2)
    files = {"tiny-Q4_K_M.gguf": CONTENT, "mmproj-F32.gguf": b"larger", "mmproj-F16.gguf": projector}
    hub.publish("acme/tiny", files)
    hub.faults = [Fault(stall_after=100_000)]
    download = await app.models.downloads.pull("acme/tiny")
    await until(lambda: download.received > len(CONTENT) + 50_000)
    await app.models.downloads.cancel(download)
    assert model_files(app) == ["tiny-Q4_K_M.gguf"]
    assert (await pull(app)).path == entry.path
    assert projector_beside(entry.path).read_bytes() == projector
    assert len(hub.seen_by_storage) == 3
    await app.models.remove(entry.name)
    assert model_files(app) == []
