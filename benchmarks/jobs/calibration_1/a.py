"""A rented house, shared by four."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Alder Street"
KITTY = table(
    "house kitty",
    46,
    {
        "Date": days("2025-01-06", 3.5),
        "Who": ["Imani", "Callum", "Priya", "Jonas"],
        "What": ["bin bags", "milk", "washing powder", "loo roll", "light bulbs"],
        "Amount": (1.5, 14.0),
    },
)
FILES = {
    "tenancy/agreement.pdf": f"Tenancy agreement for 14 Alder Street\nRent: £2080 a month\f{small_print('alder street')}",
    "tenancy/deposit.eml": email(
        "Harcourt Lettings <office@harcourt.example>",
        "imani@inbox.example",
        "2024-09-09",
        "Your deposit is protected",
        "Dear Ms Okoro,\n\nWe have lodged your deposit of £2400.\nThe deposit reference is DP582107. You will need it when you move out.",
    ),
    "tenancy/inventory.xlsx": "# Inventory\nItem,Room,Quantity\nDining chair,Kitchen,6\nMicrowave,Kitchen,1\nSofa,Lounge,2\nFloor lamp,Lounge,1\nBookcase,Landing,1\nWardrobe,Bedrooms,4\nLawnmower,Shed,1",
    "tenancy/letter to landlord.docx": "# Request to redecorate\nDear Mr Haldane,\nWe would like to paint the hallway yellow at our own expense.\nThe work would take one weekend.\nYours sincerely,\nImani Okoro",
    "house/repairs to report.txt": "bathroom extractor fan rattles\nback gate will not latch\nkitchen tap drips\nmould above the landing window",
    "house/house rules.md": "# House rules\n\n- Wash up the same day\n- No smoking indoors\n- Guests can stay up to 3 nights\n- Bikes live in the shed\n- Last one in bolts the door",
    "house/cleaning rota.csv": "Area,Who,Day\nKitchen,Callum,Sunday\nBathroom,Priya,Saturday\nLounge,Jonas,Sunday\nStairs,Imani,Friday\nGarden,Callum,Saturday",
    "house/useful numbers.txt": "Landlord: 07700 900318\nHarcourt Lettings: 01632 960244\nPlumber: 07700 900871\nWindow cleaner: 07700 900455",
    "house/wifi.txt": "Network: AlderHouse\nPassword: teapot88\nThe router is under the stairs.",
    "bills/kitty.csv": KITTY.csv(),
    "bills/meter readings.csv": "Month,Gas,Electricity\nJanuary,4120,18230\nFebruary,4268,18515\nMarch,4391,18782\nApril,4470,19011\nMay,4522,19236",
    "bills/rent shares.xlsx": "# Rent\nTenant,Room,Monthly rent\nImani,Attic,560\nCallum,Front,540\nPriya,Back,525\nJonas,Box room,455",
    "bills/water March.pdf": "Vale Water\nBill for March: £41.20",
    "Downloads/water April.pdf": "Vale Water\nBill for April: £39.85",
    "Downloads/council tax 2025.pdf": "Council tax for 14 Alder Street\nBand C: £1764 for the year",
    "Downloads/council tax 2025 (1).pdf": "Council tax for 14 Alder Street\nBand C: £1764 for the year",
    "Downloads/document_7731.pdf": "Gas safety record\n14 Alder Street\nBoiler and hob passed.",
    **{
        f"Downloads/listing {name}.pdf": f"To let: four bedrooms in {name}"
        for name in ("Birch Road", "Canal Wharf", "Mill Lane")
    },
    **photos("photos/mould {}.jpg", range(1, 4)),
    **photos("photos/housewarming {}.jpg", range(1, 3)),
}
JOBS = [
    (
        "edit",
        "The oven light has gone now too. Put it with the other repairs we need to report.",
        Adds("house/repairs to report.txt", "oven light has gone", ("oven",)),
    ),
    (
        "edit",
        "june meter readings: gas 4551, electric 19448",
        Adds("bills/meter readings.csv", "June,4551,19448", ("Jun", 4551, 19448)),
    ),
    (
        "edit",
        "Could you save the locksmith in our useful numbers? 07700 900662",
        Adds("house/useful numbers.txt", "Locksmith: 07700 900662", ("locksmith", "900662|07700900662")),
    ),
    (
        "edit",
        "Landlord dropped off one dehumidifier for the landing, so it ought to go on the inventory",
        Adds("tenancy/inventory.xlsx", "Dehumidifier,Landing,1", ("dehumidifier", "Landing", 1)),
    ),
    (
        "edit",
        "Jonas pays 470 rent from now on, update the rent shares",
        Sets("bills/rent shares.xlsx", "Jonas", "455", 470),
    ),
    (
        "edit",
        "I changed the wifi password to marmalade52 and my note still has the old one",
        Sets("house/wifi.txt", "Password", "teapot88", "marmalade52"),
    ),
    (
        "edit",
        "We had a vote and yellow lost. Make it green in the letter to the landlord.",
        Sets("tenancy/letter to landlord.docx", "hallway", "yellow", "green"),
    ),
    (
        "edit",
        "kitchen tap's finally fixed, cross it off the repairs",
        Removes("house/repairs to report.txt", "kitchen tap"),
    ),
    ("edit", "Drop the house rule about bikes.", Removes("house/house rules.md", "Bikes")),
    (
        "edit",
        "Mr Haldane is sending a gardener from now on, so the garden row can come out of the cleaning rota",
        Removes("house/cleaning rota.csv", "Garden"),
    ),
    (
        "tidy",
        "April's water bill is still sitting in Downloads. It belongs in bills.",
        Moves("Downloads/water April.pdf", "bills/"),
    ),
    (
        "tidy",
        "Move the mould pictures into a new folder called evidence, inside tenancy",
        Moves("photos/mould*", "tenancy/evidence/"),
    ),
    (
        "tidy",
        "rename document_7731 to gas safety record",
        Moves("Downloads/document_7731.pdf", "Downloads/gas?safety?record.pdf"),
    ),
    (
        "tidy",
        "I'd like a copy of the tenancy agreement in the house folder as well, where the others will find it",
        Copies("tenancy/agreement.pdf", "house/*agreement*.pdf"),
    ),
    (
        "tidy",
        "We're staying another year! The three property listings I downloaded can go.",
        Deletes("Downloads/listing*"),
    ),
    (
        "tidy",
        "Looks like I got the council tax bill twice. Delete the one with (1) in its name.",
        Deletes("Downloads/council tax 2025 (1).pdf"),
    ),
    (
        "make",
        "Make bins.txt in the house folder: recycling goes out Monday, general waste Thursday",
        Creates("house/bins.txt", ("recycling", "Monday", "Thursday")),
    ),
    (
        "two-step",
        "Find our deposit reference and write it in a new note, moving out.txt",
        Creates("moving out.txt", ("DP582107",)),
    ),
    (
        "follow-up",
        ("Who's down to clean the bathroom?", "Give that to Jonas instead"),
        Sets("house/cleaning rota.csv", "Bathroom", "Priya", "Jonas"),
    ),
]
