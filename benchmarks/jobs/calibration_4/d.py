"""A folder of a calibration set."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "The Crooked Spoon"
FILES = {
    "menus/drinks.csv": "Drink,Size,Price\nEspresso,small,2.40\nFlat white,regular,3.30\nHot chocolate,large,3.60\nTurmeric latte,regular,3.90\nPot of tea,large,2.70",
    "menus/lunch.docx": "# Lunch\nSoup of the day is leek, served with sourdough.\nWelsh rarebit with chutney.\nSmoked mackerel salad.\nMushrooms on toast.",
    "menus/Easter specials.pdf": "Easter specials\nHot cross buns and simnel cake",
    "menus/summer specials.pdf": "Summer specials\nGazpacho and iced coffee",
    "recipes/cheese scones.md": "# Cheese scones\n\n450 g flour\n110 g butter\n200 g cheddar\n250 ml milk\nBake for 14 minutes.",
    "recipes/fruit scones.md": "# Fruit scones\n\n450 g flour\n110 g butter\n120 g sultanas\n250 ml milk\nBake for 12 minutes.",
    "recipes/recipe final FINAL.md": "# Ginger loaf\n\n225 g flour\n100 g treacle\n2 tsp ground ginger",
    "flapjack.md": "# Flapjack\n\n300 g oats\n150 g butter\n100 g golden syrup",
    "staff/rota.csv": "Day,Opens,Closes\nWednesday,Lorcan,Bex\nThursday,Bex,Yusuf\nFriday,Yusuf,Lorcan\nSaturday,Odile,Bex",
    "staff/closing up.txt": "Backflush the coffee machine\nEmpty the crumb trays\nBring in the pavement sign\nCash up\nSet the alarm",
    "suppliers/suppliers.csv": "Supplier,Goods,Delivers\nHollin Dairy,milk,Monday\nEmber Roasters,coffee,Thursday\nPickwick Packaging,cups,Friday\nMoss Lane Bakery,bread,Wednesday",
    "suppliers/next order.txt": "oat milk\ncaster sugar\nnapkins\nblue roll\nvanilla pods",
    "suppliers/grinder service.eml": email(
        "Burr Brothers <service@burr.example>",
        "odile@spoon.example",
        "2025-06-03",
        "Grinder service",
        "Hi Odile,\n\nWe have fitted new blades. The next service is due in November.",
    ),
    "paperwork/hygiene certificate.pdf": "Food hygiene rating: 5\nThe Crooked Spoon",
    "paperwork/Ember invoice April.pdf": "Ember Roasters\nApril: £412",
    "paperwork/Ember invoice May.pdf": "Ember Roasters\nMay: £438",
    "paperwork/Hollin invoice May.pdf": "Hollin Dairy\nMay: £266",
    "paperwork/paid/Hollin invoice April.pdf": "Hollin Dairy\nApril: £251",
    "website/settings.ini": "[bookings]\nmax_party_size = 6\ndays_ahead = 30\n\n[contact]\nemail = hello@spoon.example",
    **photos("photos/{}.jpg", ["shopfront", "cake counter", "blurry 1", "blurry 2", "terrace"]),
}
JOBS = [
    (
        "edit",
        "We're doing a mocha now. Regular size, 3.80, onto the drinks menu it goes",
        Adds("menus/drinks.csv", "Mocha,regular,3.80", ("mocha", "regular", 3.8)),
    ),
    (
        "edit",
        'Someone left the grill on AGAIN. Add "Turn off the grill" to the closing up list',
        Adds("staff/closing up.txt", "Turn off the grill", ("Turn off the grill",)),
    ),
    (
        "edit",
        "Could you include Thistle Farm in our suppliers? They bring eggs on Tuesday.",
        Adds("suppliers/suppliers.csv", "Thistle Farm,eggs,Tuesday", ("Thistle Farm", "eggs", "Tuesday")),
    ),
    ("edit", "flat white goes up to 3.50", Sets("menus/drinks.csv", "Flat white", "3.30", 3.5)),
    (
        "edit",
        "Odile is closing on Friday in place of Lorcan, he's got a gig. Can you sort the rota?",
        Sets("staff/rota.csv", "Friday", "Lorcan", "Odile"),
    ),
    (
        "edit",
        "The cheese scones keep coming out pale, the recipe should say 17 minutes",
        Sets("recipes/cheese scones.md", "Bake for", "14", 17),
    ),
    (
        "edit",
        "Now we have the big table, change the max party size in the website settings to 10.",
        Sets("website/settings.ini", "max_party_size", "6", 10),
    ),
    (
        "edit",
        "Nobody has ordered a turmeric latte since January. Off the menu.",
        Removes("menus/drinks.csv", "Turmeric"),
    ),
    (
        "edit",
        "Can't get mackerel any more, please take that salad off the lunch menu",
        Removes("menus/lunch.docx", "mackerel"),
    ),
    (
        "edit",
        "scratch napkins from the next order, there's a whole box under the stairs",
        Removes("suppliers/next order.txt", "napkins"),
    ),
    (
        "tidy",
        "I've settled both Ember invoices, so they can go in the paid folder.",
        Moves("paperwork/Ember invoice*", "paperwork/paid/"),
    ),
    (
        "tidy",
        "The flapjack recipe has ended up loose, put it in with the other recipes would you",
        Moves("flapjack.md", "recipes/"),
    ),
    (
        "tidy",
        "recipe final FINAL should really be called ginger loaf",
        Moves("recipes/recipe final FINAL.md", "recipes/ginger loaf.md"),
    ),
    ("tidy", "Copy the shopfront photo into the website folder, thanks", Copies("photos/shopfront.jpg", "website/")),
    ("tidy", "delete the blurry photos", Deletes("photos/blurry*")),
    (
        "tidy",
        "Easter's long gone and I won't reuse that specials menu, you can throw it away.",
        Deletes("menus/Easter specials.pdf"),
    ),
    (
        "make",
        "Take this down in a new file, cake order.txt: Mrs Albright, carrot cake for 20, collecting Saturday",
        Creates("cake order.txt", ("Albright", "carrot cake", 20, "Saturday")),
    ),
    (
        "two-step",
        "Two things: put honey on the next order, and change the soup on the lunch menu from leek to parsnip.",
        Adds("suppliers/next order.txt", "honey", ("honey",)),
        Sets("menus/lunch.docx", "Soup of the day", "leek", "parsnip"),
    ),
    (
        "follow-up",
        ("What does the email from Burr Brothers say?", "OK, move that email to paperwork"),
        Moves("suppliers/grinder service.eml", "paperwork/"),
    ),
]
