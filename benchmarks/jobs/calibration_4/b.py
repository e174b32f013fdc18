"""A folder of a calibration set."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Ebbfield Food Bank"
FILES = {
    "volunteers/volunteers.csv": "Name,Role,Day\nMarjorie Tull,front desk,Tuesday\nIdris Bankole,driver,Friday\nPaloma Reece,sorting,Tuesday\nColin Strake,driver,Saturday\nHui Min Teo,packing,Friday\nColin Ashby,packing,Saturday",
    "volunteers/welcome.docx": "# Welcome to the team\nPlease sign in at the side door.\nYour first contact is Marjorie, who will show you round.\nWear closed shoes in the warehouse.\nFace masks must be worn at all times.\nTea and biscuits are free.",
    "volunteers/expenses form.docx": "# Volunteer expenses\nName:\nJourney:\nAmount claimed:",
    "stock/most needed.txt": "long-life milk\ntinned fish\npasta\nnappies\ninstant coffee\ntoothpaste",
    "stock/shelf count.csv": "Item,Bay,Crates\nBaked beans,A,31\nRice,B,12\nRice pudding,B,7\nCereal,C,18\nTinned tomatoes,A,22",
    "stock/collection points.md": "# Collection points\n\n- Library foyer\n- St Osyth's porch\n- Bramley Garage\n- Leisure centre",
    "money/donations 2025.csv": "Donor,Month,Amount\nEbbfield Rotary,January,500\nMrs Okonedo,February,40\nThe Plough quiz,March,215\nYear 6 cake sale,April,88",
    "money/donations 2024.csv": "Donor,Month,Amount\nEbbfield Rotary,February,450\nCarol singers,December,172",
    "money/grant award.eml": email(
        "Larch Foundation <grants@larch.example>",
        "office@ebbfield.example",
        "2025-05-12",
        "Your application",
        "Dear friends,\n\nYou applied for £6000 and we are pleased to award £4750 towards a walk-in fridge.\nPlease report back in a year.",
    ),
    "trustees/minutes January 2025.docx": "# Trustees, January 2025\nAgreed to apply for a fridge grant.",
    "trustees/minutes October 2024.docx": "# Trustees, October 2024\nAgreed the winter opening days.",
    "trustees/minutes June 2024.docx": "# Trustees, June 2024\nAgreed to lease a van.",
    "trustees/actions.md": "# Actions\n\n- [ ] Renew the van insurance\n- [ ] Send the annual return\n- [x] Test the fire alarm\n- [ ] Recruit a treasurer",
    "trustees/Untitled 3.docx": "# Safeguarding policy\nNobody makes a home delivery alone.\nReport any concern the same day.",
    "archive/minutes May 2023.docx": "# Trustees, May 2023\nAgreed to move to the old dairy.",
    "publicity/harvest poster.pdf": "Harvest appeal\nBring a tin to the old dairy.",
    "publicity/harvest poster (1).pdf": "Harvest appeal\nBring a tin to the old dairy.",
    "publicity/winter poster.pdf": "Winter appeal\nWe need soup and hot water bottles.",
    "gift aid declaration.pdf": "Gift Aid declaration\nI am a UK taxpayer.",
    **photos("publicity/{}.jpg", ["IMG_5520", "van", "warehouse"]),
}
JOBS = [
    (
        "edit",
        "New volunteer starting: Anneke Voss, she'll be sorting on Friday. Please add her.",
        Adds("volunteers/volunteers.csv", "Anneke Voss,sorting,Friday", ("Anneke Voss", "sorting", "Friday")),
    ),
    (
        "edit",
        "The Ebbfield Ramblers gave us 130 in May, bless them. Log it with the 2025 donations.",
        Adds("money/donations 2025.csv", "Ebbfield Ramblers,May,130", ("Ramblers", "May", 130)),
    ),
    (
        "edit",
        "Cooking oil should be on the most needed list too",
        Adds("stock/most needed.txt", "cooking oil", ("cooking oil",)),
    ),
    (
        "edit",
        "Idris can't do Fridays any more, he's switching to Monday",
        Sets("volunteers/volunteers.csv", "Idris", "Friday", "Monday"),
    ),
    (
        "edit",
        "just recounted, cereal is down to 9 crates. update the count pls",
        Sets("stock/shelf count.csv", "Cereal", "18", 9),
    ),
    (
        "edit",
        "I sent the annual return last night, so you can mark that action as done.",
        Sets("trustees/actions.md", "annual return", "[ ]", "[x]"),
    ),
    (
        "edit",
        "The welcome sheet still names Marjorie as first contact. It ought to be Paloma.",
        Sets("volunteers/welcome.docx", "first contact", "Marjorie", "Paloma"),
    ),
    (
        "edit",
        "Colin the driver has moved away, take him off the volunteers (the other Colin is staying!)",
        Removes("volunteers/volunteers.csv", "Colin Strake"),
    ),
    (
        "edit",
        "Would you cut the sentence about face masks from our welcome sheet? It's years out of date.",
        Removes("volunteers/welcome.docx", "Face masks"),
    ),
    ("tidy", "Both sets of 2024 minutes can go into the archive now", Moves("trustees/minutes*2024.docx", "archive/")),
    ("tidy", "gift aid declaration -> money folder", Moves("gift aid declaration.pdf", "money/")),
    (
        "tidy",
        "Somebody saved our safeguarding policy as Untitled 3. Call it Safeguarding policy, please.",
        Moves("trustees/Untitled 3.docx", "trustees/Safeguarding policy.docx"),
    ),
    ("tidy", "rename IMG_5520 to mayor visit", Moves("publicity/IMG_5520.jpg", "publicity/mayor visit.jpg")),
    (
        "tidy",
        "Idris needs an expenses form of his own. Duplicate the blank one as expenses Idris.docx, same folder.",
        Copies("volunteers/expenses form.docx", "volunteers/expenses Idris.docx"),
    ),
    (
        "tidy",
        "The harvest poster is there twice, we don't need the one with (1) on the end",
        Deletes("publicity/harvest poster (1).pdf"),
    ),
    (
        "make",
        "Under stock, start a file called hampers.txt listing mince pies, gravy granules and crackers.",
        Creates("stock/hampers.txt", ("mince pies", "gravy granules", "crackers")),
    ),
    (
        "make",
        'I need a little sign to print saying "Closed for stocktaking, back on Tuesday". Save it as door sign.txt',
        Creates("door sign.txt", ("Closed for stocktaking", "Tuesday")),
    ),
    (
        "two-step",
        "Check how much the Larch Foundation actually awarded us and jot the figure in a new file, fridge fund.txt",
        Creates("fridge fund.txt", (4750,)),
    ),
    (
        "follow-up",
        ("Where are our collection points at the moment?", "The garage has shut down, so take that one out"),
        Removes("stock/collection points.md", "Bramley Garage"),
    ),
]
