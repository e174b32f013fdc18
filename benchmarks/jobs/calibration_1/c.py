"""A dog, two cats and the odd foster kitten."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "The animals"
WALKS = table(
    "walks with Bramble",
    60,
    {"date": days("2025-04-10", 1), "route": ["canal", "woods", "common", "orchard"], "minutes": (20, 75)},
)
FILES = {
    "dog/walks.csv": WALKS.csv(),
    "dog/feeding Bramble.txt": "Breakfast: 140 g kibble\nDinner: 160 g kibble\nOne dental chew at bedtime\nSalmon oil on Sundays",
    "dog/tricks to teach.md": "# Still to learn\n\n- roll over\n- wait at the kerb\n- fetch the lead\n- leave it",
    "dog/adoption papers.pdf": "Hillfoot Dog Rescue\nBramble, lurcher, male\nRescue reference: HF20931\nAdopted by Tomos Reddy",
    "cats/weights.xlsx": "# Weights\nMonth,Miso,Pickle\nFebruary,4.2,5.8\nMarch,4.3,5.7\nApril,4.3,5.5\nMay,4.4,5.4",
    "cats/foster kittens.csv": "Name,Colour,Status\nClove,black,adopted\nNutmeg,tabby,waiting\nSorrel,ginger,waiting\nPepper,grey,reserved",
    "cats/rehoming advert.docx": "# Sorrel needs a home\nSorrel is a playful ginger boy, 11 weeks old.\nHe is litter trained and used to dogs.\nHe has not been vaccinated yet.\nAsk for Tomos at the shelter.",
    "vet/medicines.xlsx": "# Medicines\nPet,Medicine,How often\nBramble,joint tablets,daily\nBramble,wormer,quarterly\nMiso,ear drops,daily\nPickle,hairball paste,weekly",
    "vet/questions for the vet.txt": "Why does Miso chew plastic?\nIs Pickle's diet working?\nDoes Bramble need his teeth cleaned?",
    "vet/booster reminder.eml": email(
        "Oakbridge Vets <reception@oakbridge.example>",
        "tomos@inbox.example",
        "2025-06-03",
        "Boosters due",
        "Dear Mr Reddy,\n\nMiso is due her booster in August.\nOur out-of-hours line has changed to 01632 960782.",
    ),
    "vet/invoices/invoice January.pdf": "Oakbridge Vets\nCheck-up for Bramble: £48",
    "insurance/policy.pdf": f"Goodpaw pet insurance\nPolicy number: GP448120\nExcess: £95\f{small_print('goodpaw')}",
    "insurance/claim form.docx": "# Claim form\nPet:\nDate of treatment:\nAmount claimed:",
    "pet sitter.docx": "# Notes for the pet sitter\nThe spare key is under the blue pot.\nThe cats are fed in the utility room.\nBramble hides in the bath during thunder.",
    "pet shop list.txt": "cat litter\npoo bags\nflea comb\nscratching post",
    "downloads/invoice April.pdf": "Oakbridge Vets\nEar drops for Miso: £23",
    "downloads/invoice May.pdf": "Oakbridge Vets\nX-ray for Bramble: £186",
    "downloads/kibble voucher.pdf": "£5 off any large bag. Expires 31 January 2025.",
    "downloads/puppy class timetable.pdf": "Classes are on Wednesday evenings at the scout hut.",
    **photos(
        "pics/{}.jpg", ["Bramble in the snow", "Miso on the shelf", "Pickle yawning", "DSC0092", "blurry 1", "blurry 2"]
    ),
}
JOBS = [
    ("edit", "add catnip to the pet shop list", Adds("pet shop list.txt", "catnip", ("catnip",))),
    (
        "edit",
        "Log a walk for 9 June 2025: woods, 85 minutes. He's flat out now.",
        Adds("dog/walks.csv", "2025-06-09,woods,85", (Day(6, 9), "woods", 85)),
    ),
    (
        "edit",
        "Weighed the cats for June. Miso 4.5 and Pickle 5.2, can you pop that in their spreadsheet?",
        Adds("cats/weights.xlsx", "June,4.5,5.2", ("Jun", 4.5, 5.2)),
    ),
    (
        "edit",
        "Vet says Bramble's dinner should come down to 130 g. Change his feeding note.",
        Sets("dog/feeding Bramble.txt", "Dinner", "160", 130),
    ),
    (
        "edit",
        "Nutmeg went to her new family today!! Mark her as adopted",
        Sets("cats/foster kittens.csv", "Nutmeg", "waiting", "adopted"),
    ),
    (
        "edit",
        "Sorrel's advert is out of date, he is 14 weeks now",
        Sets("cats/rehoming advert.docx", "playful", "11", 14),
    ),
    (
        "edit",
        "in the medicines sheet, pickle's hairball paste should be daily",
        Sets("vet/medicines.xlsx", "hairball", "weekly", "daily"),
    ),
    (
        "edit",
        "He's cracked roll over at last, so it doesn't need to be on the tricks list any more.",
        Removes("dog/tricks to teach.md", "roll over"),
    ),
    (
        "edit",
        "Cut the sentence about not being vaccinated from the rehoming advert",
        Removes("cats/rehoming advert.docx", "vaccinated"),
    ),
    (
        "tidy",
        "There are two vet invoices in downloads. Please put them with the January one.",
        Moves("downloads/invoice*", "vet/invoices/"),
    ),
    ("tidy", "move the puppy class timetable to dog", Moves("downloads/puppy*", "dog/")),
    (
        "tidy",
        "Change the name of DSC0092.jpg to kittens in a box.jpg",
        Moves("pics/DSC0092.jpg", "pics/kittens in a box.jpg"),
    ),
    (
        "tidy",
        "I want to keep the claim form blank, so duplicate it next to the original as xray claim.docx",
        Copies("insurance/claim form.docx", "insurance/xray claim.docx"),
    ),
    ("tidy", "bin the two blurry pics", Deletes("pics/blurry*")),
    ("tidy", "That kibble voucher ran out months ago, no point keeping it.", Deletes("downloads/kibble voucher.pdf")),
    (
        "make",
        "Write a file called never feed.txt in the dog folder listing grapes, onions and chocolate",
        Creates("dog/never feed.txt", ("grape", "onion", "chocolate")),
    ),
    (
        "two-step",
        "The vet emailed a new out-of-hours number. Look it up and keep it in emergency.txt for me.",
        Creates("emergency.txt", ("960782|01632960782",)),
    ),
    (
        "follow-up",
        ("What was I going to ask the vet?", "One more for that list: is the lump on Bramble's elbow a worry?"),
        Adds("vet/questions for the vet.txt", "Is the lump on Bramble's elbow a worry?", ("lump", "elbow")),
    ),
    (
        "follow-up",
        ("Where have I told the pet sitter the spare key is?", "It's the red pot these days, correct that please"),
        Sets("pet sitter.docx", "spare key", "blue", "red"),
    ),
]
