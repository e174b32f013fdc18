from lathe.app.models.embeddings import embedding_models
from lathe.app.search import document_search
from lathe.library.catalogue import embedding_listing
from lathe.ui.models.page import ModelsPage
from tests.support.hub import tiny_gguf
from tests.ui import test_models as models

hub, user_home, laptop = models.hub, models.user_home, models.laptop


async def test_the_embedder_is_added_in_one_click_and_removed(app, ui, hub):
    listing = embedding_listing()
    hub.publish(listing.repo, {"e-Q8_0.gguf": tiny_gguf(architecture="bert", pooling_type=2)})
    page = ui.show(ModelsPage(app))
    await models.press(ui, page, f"Download: {listing.title}")
    await ui.until(lambda: "Search uses this model." in ui.text(page))
    path = embedding_models(app).get().path
    await models.press(ui, page, "Remove: e-Q8_0")
    await models.answer(ui, "Remove")
    await ui.until(lambda: ui.button(page, f"Download: {listing.title}"))
    assert not path.exists()


async def test_home_is_indexed_once_it_is_added_and_indexes_can_be_deleted(app, ui, user_home, monkeypatch):
    async def pick_home(*_):
        return user_home

    monkeypatch.setattr("lathe.ui.models.document_search.pick_folder", pick_home)
    (user_home / "a.txt").write_text("apples")
    page, search = ui.show(ModelsPage(app)), document_search(app)
    await models.press(ui, page, "Index a folder")
    await ui.until(lambda: "1 kept" in ui.text(page))
    assert [it.text for it in (await search.search("apples", user_home)).passages] == ["apples"]
    await models.press(ui, page, "Delete indexes")
    await models.answer(ui, "Delete")
    await ui.until(lambda: "1 kept" not in ui.text(page))
    assert (await search.search("apples", user_home)).needs_consent
