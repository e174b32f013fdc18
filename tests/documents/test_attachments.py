import io
import json
import re
import subprocess
import sys

import pytest
from PIL import Image

import lathe
from lathe.app.chats.attachments import load_attachment
from lathe.core.messages import Document
from tests.documents.samples import pdf, picture, workbook
from tests.support.scripted import ScriptedModel, say


def opened(attachment):
    return Image.open(io.BytesIO(attachment.data))


def test_a_small_picture_is_untouched_and_a_huge_one_is_shrunk_and_turned_upright():
    (small,) = load_attachment(picture(), "a.png")
    assert (small.data, small.media_type) == (picture(), "image/png")
    (turn := Image.Exif())[0x0112] = 6
    (photo,) = load_attachment(picture((4000, 1000), "JPEG", exif=turn), "a.jpg")
    assert (opened(photo).size, photo.media_type, dict(opened(photo).getexif())) == ((500, 2000), "image/jpeg", {})


def test_a_clear_background_becomes_white():
    (clear,) = load_attachment(picture(mode="RGBA", colour=(0, 0, 0, 0)))
    assert opened(clear).getpixel((0, 0)) == (255, 255, 255)


def test_scanned_pages_become_pictures_up_to_a_stated_number():
    document, *pictures = load_attachment(pdf("Cover", *[None] * 9), "a.pdf")
    assert [it.name for it in pictures] == [f"a.pdf, page {number}" for number in range(2, 10)]
    assert "Cover" in document.text and document.text.endswith("2-10.]\n[Only pages 2-9 are given as pictures.]")


def test_a_small_table_is_given_whole_and_a_big_one_is_described(tmp_path):
    (small := tmp_path / "small.xlsx").write_bytes(workbook(Stock=[["Pears", 12]]))
    assert load_attachment(small) == [Document("small.xlsx", "[Stock, rows 1-1]\nPears | 12", str(small))]
    (big := tmp_path / "big.csv").write_text("fruit,count\n" + "Pears,12\n" * 5000)
    (described,) = load_attachment(big)
    assert "5,000 rows" in described.text and "count" in described.text and len(described.text) < 500


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (picture()[:70], "cannot be read as a picture"),
        (bytes(range(256)), "binary"),
        (None, "No such|not found|cannot find"),
    ],
)
def test_what_cannot_be_attached_says_why(tmp_path, data, cause):
    if data:
        (tmp_path / "a").write_bytes(data)
    with pytest.raises(lathe.ToolError, match=cause):
        load_attachment(tmp_path / "a")


def test_an_export_that_failed_is_not_taken_for_a_document():
    with pytest.raises(lathe.ToolError, match="holds no text"):
        load_attachment(b"", "report.xlsx")


async def test_chain_takes_attachments_and_its_history_keeps_them(tmp_path):
    (tmp_path / "bill.pdf").write_bytes(pdf("Total: 42"))
    script = ScriptedModel(say("42"), say("Yes"))
    async with lathe.get_async_model(script) as model:
        await (reply := model.chain("How much?", attachments=[tmp_path / "bill.pdf"])).text()
        await model.chain("Sure?", history=reply.history).text()
    assert [it.messages[0].text for it in script.requests] == ["Attached file bill.pdf:\nTotal: 42\n\nHow much?"] * 2


ECHO = """
import json
from unittest import mock
from lathe.__main__ import main
from lathe.app import App
from tests.support.scripted import ScriptedModel, say

script = ScriptedModel(say("Done."))
async def get(*_): return script
with mock.patch.object(type(App().models), "get", get):
    try: main()
    finally: print(json.dumps([it.messages[-1].text for it in script.requests]))
"""


@pytest.mark.parametrize(
    ("arguments", "piped", "sent"),
    [
        (["When is it?"], b"It is on Thursday.\n", "It is on Thursday.\n\nWhen is it?"),
        (["-"], "Grüße aus Köln".encode("cp1252"), "Grüße aus Köln"),
        (["Sum?", "-a", "a.txt"], "Grüße".encode("utf-16"), "Attached file a.txt:\n12\n\nGrüße\n\nSum?"),
        (["Sum?"], b"12 " * 3000, f"Attached file Standard input:\n{'12 ' * 3000}\n\nSum?"),
    ],
    ids=["joined", "cp1252", "attached", "long"],
)
def test_ask_takes_piped_text_and_attachments(workspace, pytestconfig, monkeypatch, arguments, piped, sent):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    (workspace / "a.txt").write_text("12")
    done = subprocess.run([sys.executable, "-c", ECHO, "ask", *arguments], input=piped, capture_output=True)
    assert done.returncode == 0, done.stderr
    lookup = re.compile(r"Today is .*\n\nFiles:\na\.txt\n\n")
    assert lookup.sub("", json.loads(done.stdout.splitlines()[-1])[0]) == sent
