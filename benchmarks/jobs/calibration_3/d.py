"""A folder for a month of travel by train."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos, small_print
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Rail trip"
FILES = {
    "route.md": "# Route\n\n- Ghent: 2 nights\n- Leipzig: 3 nights\n- Brno: 1 night\n- Vienna: 4 nights\n- Ljubljana: 3 nights\n- Trieste: 2 nights",
    "budget.xlsx": "# Budget\nCategory,Euros\nRail pass,380\nHostels,620\nFood,450\nMuseums,90\nSouvenirs,60",
    "spent so far.csv": "what,city,euros\nwaffles,Ghent,7.50\ncastle entry,Ghent,13.00\ntram pass,Leipzig,9.80\nlaundrette,Leipzig,6.00\norgan recital,Leipzig,15.00\npadlock,Leipzig,4.20\ndumplings,Brno,8.40",
    "lists/rucksack.txt": "passport\nplug adapter\ntravel towel\nhair dryer\nflip flops\npower bank\nplaying cards",
    "lists/postcards.txt": "Gran\nUncle Rafe\nthe office\nMarisol\nJonty and Bea",
    "lists/things to see.md": "# Things to see\n\n- Brno: the ossuary\n- Vienna: the globe museum\n- Vienna: the big wheel\n- Ljubljana: the dragon bridge\n- Trieste: the lighthouse",
    "lists/phrases.txt": "thank you (Czech) - dekuji\nthank you (Slovene) - hvala\nplatform (German) - Gleis",
    "bookings/hostels.csv": "City;Hostel;Bed;Breakfast\nGhent;The Belfry Bunks;dorm;yes\nLeipzig;Lindenhaus;dorm;no\nBrno;Two Owls;private;no\nVienna;Kastanie;dorm;no\nLjubljana;Willow Bank;dorm;yes",
    "bookings/Kastanie.eml": email(
        "Hostel Kastanie <stay@kastanie.example>",
        "orla@inbox.example",
        "2025-05-12",
        "Your stay in Vienna",
        "Hello Orla,\n\nYour booking number is KA20931. After reception closes, the door code is 6742.\nSheets are included.",
    ),
    "bookings/Krakow hostel cancelled.pdf": "Your booking in Krakow has been cancelled and refunded in full.",
    "tickets/rail pass.pdf": "Rail pass for Orla Benedek\nTen travel days in one month",
    "tickets/seat reservation Leipzig.pdf": "Seat reservation to Leipzig: coach 8, seat 52",
    "documents/travel insurance.pdf": f"Backpacker cover\nPolicy BP448120\f{small_print('backpacker')}",
    "documents/for Dad.docx": "# While I am travelling\nI will ring every Sunday evening.\nI fly home into Stansted.\nMarisol has my flat keys.",
    "documents/journal.docx": "# Journal\nGhent was all bells and bicycles.\nIn Leipzig it rained, and I did not mind.",
    "Downloads/seat reservation Vienna.pdf": "Seat reservation to Vienna: coach 23, seat 16",
    "Downloads/attachment.pdf": "Boarding pass: Trieste to London",
    "Downloads/Vienna metro map.pdf": "Map of the Vienna underground",
    **photos("phone/Ghent {}.jpg", ["canal", "castle", "belfry"]),
    **photos("phone/Leipzig {}.jpg", ["station", "market"]),
    **photos("phone/Screenshot {}.png", ["0412", "0413", "0420"]),
}
JOBS = [
    (
        "edit",
        "just paid 5.60 euros for a luggage locker in Brno, add it to what I've spent",
        Adds("spent so far.csv", "luggage locker,Brno,5.60", ("locker", "Brno", 5.6)),
    ),
    (
        "edit",
        "Oh no, Auntie Philippa isn't on the postcard list. She'd never forgive me.",
        Adds("lists/postcards.txt", "Auntie Philippa", ("Philippa",)),
    ),
    (
        "edit",
        "Booked Trieste! It's called Casa Bora, private bed, breakfast yes. Add it to the hostels table",
        Adds("bookings/hostels.csv", "Trieste;Casa Bora;private;yes", ("Trieste", "Casa Bora", "private", "yes")),
    ),
    ("edit", "make ljubljana 5 nights on the route", Sets("route.md", "Ljubljana", "3", 5)),
    ("edit", "I was kidding myself about the food budget. Raise it to 540.", Sets("budget.xlsx", "Food", "450", 540)),
    (
        "edit",
        "The note I wrote for Dad says Stansted but the flight lands at Gatwick, please correct it",
        Sets("documents/for Dad.docx", "fly home", "Stansted", "Gatwick"),
    ),
    (
        "edit",
        "I upgraded to a private room at Willow Bank. Can the hostels table show that instead of dorm?",
        Sets("bookings/hostels.csv", "Willow Bank", "dorm", "private"),
    ),
    ("edit", "hair dryer off the rucksack list, it weighs a ton", Removes("lists/rucksack.txt", "hair dryer")),
    (
        "edit",
        "I've decided I'm too scared of heights for the big wheel, so remove it from things to see.",
        Removes("lists/things to see.md", "big wheel"),
    ),
    (
        "edit",
        "The organ recital was called off and they gave me my money back. Delete that from my spending.",
        Removes("spent so far.csv", "organ recital"),
    ),
    (
        "tidy",
        "My Vienna seat reservation is still in Downloads, get it into tickets so I can find it on the train",
        Moves("Downloads/seat reservation Vienna.pdf", "tickets/"),
    ),
    ("tidy", "Gather the Ghent pictures into a new folder, phone/Belgium", Moves("phone/Ghent*", "phone/Belgium/")),
    (
        "tidy",
        "attachment.pdf should be called boarding pass.pdf",
        Moves("Downloads/attachment.pdf", "Downloads/boarding pass.pdf"),
    ),
    (
        "tidy",
        "Before I start messing with the budget, save a spare beside it called budget original.xlsx",
        Copies("budget.xlsx", "budget original.xlsx"),
    ),
    ("tidy", "clear out the screenshots, i don't need any of them", Deletes("phone/Screenshot*")),
    (
        "tidy",
        "Krakow's not happening and the refund came through, so there's no point keeping that PDF.",
        Deletes("bookings/Krakow*"),
    ),
    (
        "make",
        "Can you set up presents.txt in lists? Wafers for Gran, honey for Dad, coffee for Marisol.",
        Creates("lists/presents.txt", ("wafers", "Gran", "honey", "Dad", "coffee", "Marisol")),
    ),
    (
        "two-step",
        "I'll reach Vienna late. Look up the hostel's door code and put it in a new file named door.txt",
        Creates("door.txt", (6742,)),
    ),
    (
        "follow-up",
        ("where did I save the metro map?", "move it to documents"),
        Moves("Downloads/Vienna metro map.pdf", "documents/"),
    ),
]
