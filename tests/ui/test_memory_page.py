from PySide6.QtWidgets import QLineEdit

from lathe.ui.memory import MemoryPage


async def test_the_user_can_see_search_and_delete_what_is_remembered(app, ui):
    memory = app.contexts.memory
    for key, value in [("dog", "<b>Rex</b>"), ("city", "Lyon"), ("tea", "green")]:
        memory.put(key, value)
    page = ui.show(MemoryPage(app))
    await ui.until(lambda: "<b>Rex</b>" in ui.text(page))

    ui.click(page, "Forget dog")
    await ui.until(lambda: "Rex" not in ui.text(page))
    assert memory.all() == {"tea": "green", "city": "Lyon"}

    ui.type(page.findChild(QLineEdit), "lyon")
    await ui.until(lambda: "Lyon" in ui.text(page) and "green" not in ui.text(page))

    ui.click(page, "Forget all")
    ui.click(await ui.dialog(), "Forget all")
    await ui.until(lambda: "Nothing is remembered yet" in ui.text(page))
    assert memory.all() == {}
