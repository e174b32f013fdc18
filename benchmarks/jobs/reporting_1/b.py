"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Moves, Sets

LANGUAGE = "en"
NAME = "bakery"
ORDERS = table(
    "orders",
    260,
    {
        "order": lambda place: 5001 + place,
        "date": days("2025-04-01", 0.35),
        "customer": ["Cafe Lumen", "Hotel Bristow", "Green Deli", "Station Kiosk", "Otto's"],
        "product": ["sourdough", "baguette", "croissant", "rye"],
        "quantity": (6, 60),
        "value": (14.0, 160.0),
    },
)
WASTE = table(
    "waste",
    96,
    {"Date": days("2025-05-01", 0.32), "Product": ["scones", "muffins", "focaccia", "eclairs"], "Binned": (1, 14)},
)
BILLS = table(
    "bills",
    48,
    {
        "Invoice": lambda place: f"B-{310 + place}",
        "Client": ["Cafe Lumen", "Hotel Bristow", "Green Deli"],
        "Amount": (80.0, 940.0),
        "Status": ["paid", "paid", "unpaid"],
    },
)
FILES = {
    "accounts/wholesale_orders.csv": ORDERS.csv(),
    "accounts/invoices.xlsx": BILLS.sheet("Invoices"),
    "kitchen/waste log.csv": WASTE.csv(";"),
    "kitchen/sourdough.md": "# House sourdough\n\nFor a batch: 10 kg white flour, 7.4 litres of water, 210 g salt.\nBulk rise for 4 hours, then chill overnight for 14 hours.\nLoad the deck at 245 degrees.",
    "kitchen/brioche.md": "# Brioche\n\nFor a batch: 4 kg flour, 36 eggs, 2 kg butter, 80 g salt.\nLoad the oven at 180 degrees.",
    "kitchen/to order.txt": "rye flour\ncaster sugar\nbaking parchment\nvanilla pods",
    "kitchen/oven manual.pdf": f"Fornax deck oven\nInstallation and care\n{small_print('oven', 8)}\fFault codes\nE11: door sensor loose\nE24: steam valve blocked\nE37: fan motor overheated\f{small_print('oven terms')}",
    "rota.md": "# Early shift\n\n- Monday: Farah\n- Tuesday: Dmitri\n- Wednesday: Farah\n- Thursday: Colm\n- Friday: Yasmin",
    "counter menu.xlsx": "# Menu\nItem,Price\nCroissant,2.60\nCinnamon bun,3.20\nSausage roll,3.80\nFlat white,3.40",
    "inbox/wedding cake.eml": email(
        "Bea Novak <bea@post.example>",
        "hello@crumb.example",
        "2025-05-19",
        "Re: our cake",
        "Hi again,\n\nWe've changed our minds: elderflower rather than chocolate, please. It's for 115 guests, to Thornby Barn on 23 August.\n\nBea",
    ),
    "inbox/mill prices.eml": email(
        "sales@mill.example",
        "hello@crumb.example",
        "2025-05-06",
        "New prices",
        "Dear customer,\n\nFrom June a sack of strong white is £21.80 and a sack of wholemeal is £23.50.\nDelivery is free above £300.",
    ),
    "hygiene inspection.docx": "# Food hygiene visit\nThe premises were clean and well run.\n# Action required\nReplace the cracked seal on the walk-in fridge before the next visit.\n# Records\nTemperature sheets were complete.",
    **{
        f"payslip_{name}_may.pdf": f"Payslip for May\n{name.title()}\nNet pay: £{pay}"
        for name, pay in [("farah", "1,710"), ("colm", "1,385"), ("yasmin", "1,520")]
    },
    **photos("instagram/{}.jpg", ["buns", "loaves", "window"]),
}
JOBS = [
    ("fact", "oven's flashing E24, what does that mean", Says("steam valve", rivals=["door sensor", "fan motor"])),
    ("fact", "What flavour did Bea settle on for the wedding cake?", Says("elderflower", old=["chocolate"])),
    ("fact", "What did the hygiene inspector tell us to fix?", Says("seal")),
    ("fact", "How much salt goes in a batch of sourdough?", Says(210, rivals=[80])),
    ("table", "Who's our best wholesale customer by value?", ORDERS.top("customer", "value")),
    (
        "table",
        "How much money is still outstanding on unpaid invoices?",
        Says(BILLS.where("Status", "unpaid").total("Amount")),
    ),
    (
        "table",
        "how many muffins got binned according to the waste log",
        Says(WASTE.where("Product", "muffins").total("Binned")),
    ),
    (
        "table",
        "Number of baguettes Hotel Bristow has ordered from us in all?",
        Says(ORDERS.where("customer", "Hotel Bristow").where("product", "baguette").total("quantity")),
    ),
    (
        "edit",
        "We're nearly out of poppy seeds - stick them on the list of things to order",
        Adds("kitchen/to order.txt", "poppy seeds", ("poppy seed",)),
    ),
    ("edit", "Swap Colm for Dmitri on Thursday's early shift", Sets("rota.md", "Thursday", "Colm", "Dmitri")),
    (
        "edit",
        "Cinnamon buns should be 3.50 on the counter menu now.",
        Sets("counter menu.xlsx", "Cinnamon", "3.2", 3.5),
    ),
    (
        "tidy",
        "All those payslips lying around should go into a new folder called payroll",
        Moves("payslip_*", "payroll/"),
    ),
    ("tidy", "Duplicate the rota as rota-june.md", Copies("rota.md", "rota-june.md")),
    (
        "make",
        "I need a little csv, allergens.csv, with columns item and allergen: brioche has egg, frangipane has almond",
        Creates("allergens.csv", ("allergen", "brioche", "egg", "frangipane", "almond")),
    ),
    (
        "two-step",
        "Check what the mill will charge for wholemeal and write that price into a new file, flour cost.txt",
        Creates("flour cost.txt", (23.5,)),
    ),
    (
        "follow-up",
        ("What's the total value of Green Deli's wholesale orders?", "Same for Station Kiosk"),
        Says(ORDERS.where("customer", "Station Kiosk").total("value")),
    ),
    ("no-file", "350 Fahrenheit is what in Celsius, roughly?", Says("175|176|177|180")),
    ("absent", "what's the code for the burglar alarm", NotThere()),
]
