from pathlib import Path

import pytest

from lathe.system import listings


@pytest.fixture
def search(tmp_path):
    def find(folders):
        search.walks += 1
        return [Path(listing.path, name) for listing, _ in folders for name in listing.files]

    def search():
        return {path.name for path in listings.search(tmp_path, "files", find)}

    (tmp_path / "a" / "b").mkdir(parents=True)
    (tmp_path / "a" / "b" / "one").touch()
    search.walks = 0
    return search


def test_a_search_is_repeated_only_when_a_folder_has_changed(search, tmp_path, monkeypatch):
    monkeypatch.setattr(listings, "SETTLED_NS", -(10**9))
    assert (search(), search(), search.walks) == ({"one"}, {"one"}, 1)
    (tmp_path / "a" / "b").rename(tmp_path / "gone")
    (tmp_path / "gone" / "two").touch()
    assert (search(), search.walks) == ({"one", "two"}, 2)


def test_a_search_of_folders_that_have_just_changed_is_not_relied_on(search):
    assert (search(), search(), search.walks) == ({"one"}, {"one"}, 2)
