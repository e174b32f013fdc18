"""A folder of a calibration set."""
# ruff: noqa: E501

from benchmarks.jobs.builders import photos
from benchmarks.jobs.changes import Adds, Copies, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Bindery"
FILES = {
    "orders.csv": "client,book,phone,state\nHal Werner,atlas,555 0134,open\nIda Crewe,psalter,555 0177,shipped\nNed Ashby,ledger,555 0102,open",
    "shelves.txt": "Leather: bay 2\nBoards: bay 4\nThread: bay 7",
    "helpers.md": "# Helpers\n\n- Una Holt\n- Raf Diaz\n- Tove Ness",
    "errands.md": "- [ ] Sharpen the plough blade\n- [ ] Post the psalter\n- [ ] Sweep the loft",
    "shop.ini": "[shop]\ncurrency = euro\ndiscount = 5\nreceipts = paper",
    "terms.docx": "# Terms\nA deposit of 30 percent is due with the order.\nWork takes six weeks.\nWe bind in calf unless told otherwise.",
    "labels/spine.txt": "Gold on black",
    "labels/crate.txt": "This way up",
    "labels/parcel.txt": "Fragile",
    "estimates/estimate Werner.pdf": "Atlas, 410",
    "estimates/estimate Crewe.pdf": "Psalter, 260",
    "estimates/estimate Ashby.pdf": "Ledger, 95",
    "vault/licence.pdf": "Trading licence",
    **photos("samples/{}.png", ["marble red", "marble blue", "marble green", "cloth", "vellum"]),
}
JOBS = (
    ("tidy", "Delete the samples, everything other than the vellum", Deletes("samples/marble*|samples/cloth*")),
    ("tidy", "Throw out the estimates, but not Werner's", Deletes("estimates/*Crewe*|estimates/*Ashby*")),
    ("tidy", "All the labels can go except the spine", Deletes("labels/crate.txt|labels/parcel.txt")),
    ("tidy", "I'm keeping the blue marble. Delete the other marbles.", Deletes("samples/marble red*|samples/marble green*")),
    ("tidy", "bin the marble samples, leave the green", Deletes("samples/marble red*|samples/marble blue*")),
    ("tidy", "Ashby cancelled, so delete his estimate", Deletes("estimates/*Ashby*")),
    ("tidy", "Delete the red and the green marble", Deletes("samples/marble red*|samples/marble green*")),
    ("tidy", "Clear everything out of labels", Deletes("labels/*")),
    ("tidy", "remove cloth.png", Deletes("samples/cloth.png")),
    ("tidy", "a second terms in the vault, please, and leave the first where it is", Copies("terms.docx", "vault/")),
    ("tidy", "Keep a spare of the orders in vault", Copies("orders.csv", "vault/")),
    ("tidy", "Copy shelves.txt to a folder called old", Copies("shelves.txt", "old/")),
    ("tidy", "Make a Marbled folder beside labels and vault, and put the marble samples in it", Moves("samples/marble*", "Marbled/")),
    ("tidy", "Move the estimates into a new folder called sent, inside vault", Moves("estimates/*", "vault/sent/")),
    ("tidy", "Move samples/vellum.png to vault", Moves("samples/vellum.png", "vault/")),
    ("tidy", "Rename shelves.txt to “bays”", Moves("shelves.txt", "bays.txt")),
    ("edit", "Add 'Pim Oyelaran' to the helpers", Adds("helpers.md", "- Pim Oyelaran", ("Pim Oyelaran",))),
    ("edit", "Put Wes on the helpers, below Tove", Adds("helpers.md", "- Wes", ("Wes",))),
    ("edit", "Lio is joining us: another for the helpers", Adds("helpers.md", "- Lio", ("Lio",))),
    ("edit", 'append "Buy paste, and return the press" to errands.md', Adds("errands.md", "- [ ] Buy paste, and return the press", ("Buy paste", "press"))),
    ("edit", 'Put "Una again on Mondays" in helpers.md', Adds("helpers.md", "- Una again on Mondays", ("Una again", "Mondays"))),
    ("edit", "Add Bea Lund to orders.csv: hymnal, 555 0190, open", Adds("orders.csv", "Bea Lund,hymnal,555 0190,open", ("Bea Lund", "hymnal", "0190", "open"))),
    ("edit", 'In the terms, replace "calf" with "goatskin"', Sets("terms.docx", "bind", "calf", "goatskin")),
    ("edit", "In terms.docx change 'six weeks' to 'two months'", Sets("terms.docx", "Work takes", "six weeks", "two months")),
    ("edit", 'helpers.md: "Diaz" should be "Dias"', Sets("helpers.md", "Raf", "Diaz", "Dias")),
    ("edit", "orders: Hal Werner has shipped", Sets("orders.csv", "Hal", "open", "shipped")),
    ("edit", "Ned is on 555 0166 now, update the orders", Sets("orders.csv", "Ned", "555 0102", "555 0166")),
    ("edit", "shelves: thread is in bay 9 now", Sets("shelves.txt", "Thread", "7", 9)),
    ("edit", "set discount to 10 in shop.ini", Sets("shop.ini", "discount", "5", 10)),
    ("edit", "loft swept, cross it off", Sets("errands.md", "loft", "[ ]", "[x]")),
    ("edit", "Delete “Tove Ness” from helpers.md", Removes("helpers.md", "Tove")),
)  # fmt: skip
