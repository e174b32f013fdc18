"""A locksmith's shop."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "Haverly Locks"
CALLOUTS = table(
    "locksmith call-outs",
    70,
    {
        "date": days("2025-01-06", 2.2),
        "job": ["lockout", "lock change", "snapped key", "safe opening"],
        "area": ["Northgate", "Millbrook", "Eastfield"],
        "charged": (55, 240),
    },
)
FILES = {
    "van/restock.txt": "graphite powder\neuro cylinders\ndoor chains\nwood filler\ncobalt drill bits\nletterbox guards",
    "van/mileage.csv": "date,destination,miles\n2025-06-02,Northgate,14\n2025-06-03,Millbrook,22\n2025-06-05,Eastfield,9\n2025-06-06,Thornby,41\n2025-06-09,Northgate,15",
    "van/servicing.md": "# Van\n\nGarage: Pruitt Motors, ask for Len\nNext service at 84000 miles\nTiming belt done at 61000 miles\nThe roof rack bolts work loose.",
    "shop/key cutting prices.csv": "key,price\nCylinder key,4.50\nMortice key,7.00\nPadlock key,5.25\nDimple key,12.00\nCaravan key,8.75\nTubular key,9.50",
    "shop/stock.xlsx": "# Stock\nItem,Shelf,Quantity\nNight latch,A,12\nSash lock,A,7\nDisc padlock,B,25\nWindow restrictor,C,40\nKey safe,C,6\nHasp and staple,B,18",
    "shop/door sign.docx": "# Haverly Locks\nThe counter is open on weekdays from nine to five.\nWe close early on Wednesday.\nKeys cut while you wait.\nWe also resole shoes.\nRing the bell if the workshop door is shut.",
    "shop/suppliers.md": "# Suppliers\n\n- Brandreth Hardware: cylinders and latches\n- Keyline Direct: blanks\n- Oxley Safes: safes and cabinets\n- Tamworth Fixings: screws",
    "customers/ring back.txt": "Mrs Okonedo - patio door sticking\nGarrick Lettings - master key quote\nMr Pell - garage lock\nSt Anne's school - gate padlocks",
    "customers/trade accounts.csv": "company,contact,days to pay\nGarrick Lettings,Sonia,30\nBluebell Care Home,Martin,14\nRiverside Storage,Imran,30\nCastle Inn,Bev,21",
    "customers/call-outs.csv": CALLOUTS.csv(),
    "customers/Bluebell order.eml": email(
        "Martin <martin@bluebell.example>",
        "dee@haverly.example",
        "2025-06-04",
        "New locks for the east wing",
        "Hello Dee,\n\nPlease go ahead. Our purchase order number is PO58214 and it has to be on your invoice.\nPark behind the laundry.\n\nMartin",
    ),
    "quotes/quote template.docx": "# Quotation\nCustomer:\nWork proposed:\nPrice:\nThis quote stands for 30 days.",
    "quotes/Castle Inn.docx": "# Quotation\nCustomer: Castle Inn\nWork proposed: replace the cellar door lock\nPrice: £185",
    "paperwork/liability insurance.pdf": f"Public liability insurance\nHaverly Locks\nPolicy number: PL440917\f{small_print('locksmith cover')}",
    "invoices/paid/invoice 311 Riverside.pdf": "Invoice 311\nRiverside Storage\nTotal £420",
    "invoices/invoice 312 Garrick.pdf": "Invoice 312\nGarrick Lettings\nTotal £264",
    "invoices/invoice 313 Bluebell.pdf": "Invoice 313\nBluebell Care Home\nTotal £96",
    "downloads/Brandreth catalogue 2023.pdf": "Brandreth Hardware trade catalogue 2023",
    "downloads/Brandreth catalogue 2025.pdf": "Brandreth Hardware trade catalogue 2025",
    "downloads/doc_88120.pdf": "Certificate of training: opening and servicing safes\nAwarded to Dee Haverly",
    **photos("downloads/Screenshot {}.png", ["2025-05-12", "2025-05-27"]),
    **photos("photos/Castle Inn cellar {}.jpg", range(1, 4)),
    **photos("photos/{}.jpg", ["shop front", "new van"]),
}
JOBS = [
    (
        "edit",
        "Used my last can of silicone spray this morning. Put it on the van restock list.",
        Adds("van/restock.txt", "silicone spray", ("silicone",)),
    ),
    (
        "edit",
        "mileage: 2025-06-11, Wexcombe, 33 miles",
        Adds("van/mileage.csv", "2025-06-11,Wexcombe,33", ("Wexcombe", 33, Day(6, 11))),
    ),
    (
        "edit",
        "A Mr Szabo phoned about a jammed safe while I was up a ladder, he needs to go with the other people I have to ring back",
        Adds("customers/ring back.txt", "Mr Szabo - jammed safe", ("Szabo", "safe")),
    ),
    (
        "edit",
        "We've started carrying door viewers. There are 15 of them, on shelf C. Can you enter that in the stock sheet?",
        Adds("shop/stock.xlsx", "Door viewer,C,15", ("viewer", 15, "C")),
    ),
    (
        "edit",
        "Mortice keys are going up to 7.80, change the price list",
        Sets("shop/key cutting prices.csv", "Mortice", "7.00", 7.8),
    ),
    (
        "edit",
        "The sign for the door still says we close early on Wednesday. It's Friday now.",
        Sets("shop/door sign.docx", "close early", "Wednesday", "Friday"),
    ),
    (
        "edit",
        "Imran's left Riverside Storage and our contact there is now Colette. Please correct their trade account.",
        Sets("customers/trade accounts.csv", "Riverside", "Imran", "Colette"),
    ),
    ("edit", "spoke to mr pell, he can come off the ring back list", Removes("customers/ring back.txt", "Pell")),
    (
        "edit",
        "Oxley have gone bust so there's no point having them in my suppliers note",
        Removes("shop/suppliers.md", "Oxley"),
    ),
    (
        "edit",
        "Delete the bit about shoes from the door sign, we sold that machine ages ago.",
        Removes("shop/door sign.docx", "shoes"),
    ),
    (
        "tidy",
        "Garrick have finally coughed up. Their invoice can go in with the paid ones.",
        Moves("invoices/invoice 312*", "invoices/paid/"),
    ),
    ("tidy", "Move the three Castle Inn cellar photos to the quotes folder", Moves("photos/Castle Inn*", "quotes/")),
    (
        "tidy",
        "doc_88120 in downloads is my training certificate. Rename it safe course certificate.pdf",
        Moves("downloads/doc_88120.pdf", "downloads/safe course certificate.pdf"),
    ),
    (
        "tidy",
        "Sites keep asking to see my liability insurance, so I want a second copy of it in the van folder.",
        Copies("paperwork/liability insurance.pdf", "van/"),
    ),
    (
        "tidy",
        "bin the 2023 Brandreth catalogue, I've got this year's",
        Deletes("downloads/Brandreth catalogue 2023.pdf"),
    ),
    ("tidy", "Could you clear out the screenshots in downloads? Don't need either.", Deletes("downloads/Screenshot*")),
    (
        "make",
        "New file in shop called closing up.txt: empty the swarf tray, cash up, set the alarm",
        Creates("shop/closing up.txt", ("swarf", "cash up", "alarm")),
    ),
    (
        "two-step",
        "Find the purchase order number Martin at Bluebell emailed me and jot it in a new file, bluebell po.txt",
        Creates("bluebell po.txt", ("PO58214",)),
    ),
    (
        "follow-up",
        ("How many key safes does the stock sheet say I have?", "I've just counted and it's 4. Fix that"),
        Sets("shop/stock.xlsx", "Key safe", "6", 4),
    ),
]
