"""Naming a model on the hub, choosing among its files, and what fits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lathe.core.errors import ModelError
from lathe.library.catalogue import catalogue, recommend
from lathe.library.download_plan import DownloadPlan, HubFile
from lathe.library.model_fit import GB, Fit, Machine
from lathe.library.reference import Reference
from tests.support.hub import Fault, tiny_gguf


@pytest.mark.parametrize(
    ("text", "choice", "revision"),
    [
        ("acme/Big-GGUF", "", None),
        (" acme/Big-GGUF:q8_0\r\n", "q8_0", None),
        ('"acme/Big-GGUF/Big-Q8_0.gguf"', "Big-Q8_0.gguf", None),
        ("hf.co/acme/Big-GGUF:Q8_0", "Q8_0", None),
        ("https://huggingface.co/acme/Big-GGUF/#usage", "", None),
        ("https://huggingface.co/acme/Big-GGUF?show_file_info=Big-Q8_0.gguf", "Big-Q8_0.gguf", None),
        ("https://huggingface.co/acme/Big-GGUF/tree/main/Q8_0", "Q8_0", "main"),
        ("https://huggingface.co/acme/Big-GGUF/resolve/v2/a%20b.gguf?download=true", "a b.gguf", "v2"),
    ],
)
def test_a_repository_is_read_from_what_people_paste(text, choice, revision):
    assert Reference.parse(text) == Reference("acme/Big-GGUF", choice, revision)


@pytest.mark.parametrize("text", ["", "llama", "../x", "/models/a.gguf", "https://huggingface.co.example.org/a/b"])
def test_other_text_is_refused_with_the_forms_that_work(text):
    with pytest.raises(ModelError, match="OWNER/REPO"):
        Reference.parse(text)


@pytest.fixture
async def repo(app, hub):
    files = [
        "mmproj-Big-Q4_K_M.gguf",
        "mtp-Big-Q4_K_M.gguf",
        "dflash-Big-Q4_K_M.gguf",
        "dspark-Big-Q4_K_M.gguf",
        "Big-Q2_K.gguf",
        "Big-Q4_K_M.gguf",
        "Big-UD-Q5_K_XL.gguf",
        "Big-Q6_K.gguf",
        "Small-Q6_K.gguf",
        "Big-F16-00001-of-00002.gguf",
        "Q8_0/Big-Q8_0-00002-of-00002.gguf",
        "Q8_0/Big-Q8_0-00001-of-00002.gguf",
        "README.md",
    ]
    hub.publish("acme/Big-GGUF", {name: name.encode() for name in files})
    return await app.models.downloads.look_up(Reference.parse(f"{hub.url}/acme/Big-GGUF"))


async def test_a_choice_finds_its_files(repo):
    def chosen(choice):
        return [file.name for file in repo.choose(choice).files]

    assert chosen("") == ["Big-Q4_K_M.gguf"]
    assert chosen("q5_k_xl") == ["Big-UD-Q5_K_XL.gguf"]
    assert chosen("small-q6_k.gguf") == ["Small-Q6_K.gguf"]
    both = ["Big-Q8_0-00001-of-00002.gguf", "Big-Q8_0-00002-of-00002.gguf"]
    assert chosen("Q8_0") == chosen("Q8_0/Big-Q8_0-00002-of-00002.gguf") == both
    assert repo.licence == "apache-2.0"


async def test_a_choice_that_is_missing_or_unclear_lists_what_there_is(repo):
    with pytest.raises(ModelError, match=r"no F16\. It has: Q2_K, Q6_K, Q4_K_M, UD-Q5_K_XL, Q8_0\."):
        repo.choose("F16")
    with pytest.raises(ModelError, match=r"Big-Q6_K\.gguf, Small-Q6_K\.gguf"):
        repo.choose("Q6_K")


async def test_search_lists_matching_repositories_after_a_rate_limit(app, hub):
    hub.publish("acme/Big-GGUF", {"a.gguf": b""})
    hub.publish("acme/Small-GGUF", {"a.gguf": b""})
    hub.api_faults = [Fault(429, {"RateLimit": '"api";r=0;t=0'})]
    assert [hit.repo for hit in await app.models.downloads.search("acme small")] == ["acme/Small-GGUF"]


@pytest.mark.parametrize(
    ("reference", "fault", "message"),
    [
        ("acme/typo", None, "no repository acme/typo"),
        ("acme/weights", None, "no whole GGUF"),
        ("acme/tiny", Fault(200, body=b"<html>Log in</html>"), "did not answer as a hub does"),
        ("acme/tiny", Fault(429, {"Retry-After": "240"}), "limiting requests for 4 min"),
    ],
)
async def test_a_failed_look_up_names_its_cause(app, hub, reference, fault, message):
    hub.publish("acme/weights", {"model.safetensors": b"weights"})
    hub.publish("acme/tiny", {"tiny.gguf": tiny_gguf()})
    hub.api_faults = [fault] if fault else []
    with pytest.raises(ModelError, match=message):
        await app.models.downloads.pull(reference)


@given(st.lists(st.sampled_from(["..", "/", "\\", "C:", "nul", ".", "a", "\0", " ", "é" * 200])).map("".join))
def test_no_file_name_leads_out_of_the_models_folder(tmp_path_factory, name):
    models = tmp_path_factory.getbasetemp()
    (target,) = DownloadPlan("acme/tiny", "main", (HubFile(f"{name}.gguf", 1, name),)).targets(models)
    assert target.resolve().parent.parent == models
    assert not set(f"{target.parent.name}{target.name}") & set("\\:") and not target.name.startswith("nul.")


@pytest.mark.parametrize(
    ("machine", "title"),
    [
        (Machine(4 * GB), "LFM2.5 2.6B"),
        (Machine(8 * GB), "Qwen3.5 4B"),
        (Machine(128 * GB), "Qwen3.5 4B"),
        (Machine(32 * GB, 4 * GB), "Qwen3.5 4B"),
        (Machine(16 * GB, 8 * GB), "Qwen3.5 9B"),
        (Machine(64 * GB, 32 * GB), "Qwen3.6 35B-A3B"),
    ],
)
def test_a_larger_model_is_recommended_only_where_the_gpu_holds_it(machine, title):
    assert recommend(machine, 8192).title == title


def test_fit_depends_on_the_context_and_counts_shared_memory_once():
    first = catalogue()[0]
    fits = [Machine(8 * GB).fit(first.needed(context)) for context in (8192, 100_000, 262_144)]
    assert fits == [Fit.RAM, Fit.TIGHT, Fit.NO]
    assert Machine(16 * GB, 11 * GB).fit(20 * GB) is Fit.RAM
    assert Machine(16 * GB, 11 * GB, shared=True).fit(20 * GB) is Fit.NO
