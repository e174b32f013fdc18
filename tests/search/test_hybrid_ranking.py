import numpy as np
import pytest

from lathe.search.folder_search import FolderSearch
from lathe.search.indexer import ReadAccess
from lathe.search.vectors import TextEncoder


@pytest.fixture
def search(workspace, tmp_path):
    """Searches with an encoder whose dimensions are groups of synonyms, and notes what it is given."""
    folders = FolderSearch(tmp_path)

    def search(query, *groups):
        def encode(text):
            search.encoded.append(text)
            vector = np.array([*(any(word in text for word in group) for group in groups), 0.1], np.float32)
            return vector / np.linalg.norm(vector)

        search.encoded, encoder = [], TextEncoder(str(groups), encode)
        return folders.search(query, workspace, ReadAccess(bool), encoder=encoder, progress=lambda _: None).passages

    yield search
    folders.close()


def test_meaning_and_words_both_count_and_only_changes_are_embedded_again(search, workspace):
    (workspace / "long.txt").write_text("Nothing of note happened here. " * 1500 + "\n\nThe hound barked.")
    (workspace / "code.txt").write_text("Order 77123")
    dogs = ("dog", "hound")
    (best,) = search("dog", dogs)
    assert (best.text[-17:], best.coverage, best.similarity) == ("The hound barked.", 0, pytest.approx(1, abs=0.01))
    assert len(search.encoded) > 70
    (workspace / "code.txt").write_text("Order 77124")
    assert search("77124", dogs)[0].text == "Order 77124"
    assert search.encoded == ["77124", "code.txt\nOrder 77124"]


def test_another_model_gets_vectors_of_its_own(search, workspace):
    for word in ("hound", "kitten"):
        (workspace / f"{word}.txt").write_text(word)
    assert search("pet", ("pet", "hound"))[0].text == "hound"
    assert search("pet", ("pet", "kitten"), ("other",))[0].text == "kitten"
