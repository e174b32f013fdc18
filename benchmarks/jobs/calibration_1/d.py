"""A home cook's recipes and stores."""
# ruff: noqa: E501

from benchmarks.jobs.builders import email, photos, small_print
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Kitchen"
FILES = {
    "Recipes/Mains/red lentil dal.md": "# Red lentil dal\n\n- 250 g red lentils\n- 1 onion\n- 2 cloves garlic\n- 1 tsp turmeric\n- 400 ml coconut milk\n\nFry the onion and garlic, add the rest and simmer for 25 minutes.",
    "Recipes/Mains/fish pie.docx": "# Fish pie\nPoach the haddock in milk and thicken the milk with flour.\nCover with mashed potato.\nBake at 180 C until golden.\nServes 4.",
    "Recipes/Mains/lemon drizzle.txt": "Lemon drizzle cake\n\nBeat 175 g each of butter, sugar and flour with three eggs.\nBake, then soak in lemon syrup.",
    "Recipes/Baking/banana bread.txt": "Banana bread\n\n3 ripe bananas\n225 g flour\n150 g sugar\n100 g butter\n2 eggs\n60 g walnuts\n\nMash, mix and bake for an hour.",
    "Recipes/Baking/Nana's shortbread.docx": "# Nana's shortbread\nOne part sugar, two parts butter, three parts flour.\nPrick all over and bake until barely coloured.",
    "Recipes/Baking/new recipe 2.txt": "Cheese scones\n\nRub butter into flour, add cheddar and milk, and cut thick.",
    "Recipes/want to try.txt": "shakshuka\npierogi\ntarte tatin\nmiso aubergine",
    "Planning/groceries.txt": "basmati rice\nspinach\nGreek yoghurt\nlimes\nparmesan\nbaking paper",
    "Planning/meal plan.csv": "Day,Dinner,Cook\nMonday,dal,Ines\nTuesday,fish pie,Rob\nWednesday,omelette,Ines\nThursday,risotto,Rob\nFriday,tacos,Ines",
    "Planning/meal plan OLD.csv": "Day,Dinner,Cook\nMonday,leek soup,Rob\nTuesday,sausages,Ines",
    "Planning/supper menu.docx": "# Supper for the neighbours\nOlives and flatbread\nChilled pea soup\nRoast chicken with tarragon\nGooseberry fool",
    "Stores/freezer.xlsx": "# Freezer\nFood,Portions,Drawer\nBolognese,5,top\nChicken stock,3,bottom\nRhubarb crumble,2,middle\nPork dumplings,6,top\nPesto,4,middle",
    "Stores/preserves.csv": "Preserve,Year,Jars\nSeville marmalade,2025,9\nPlum jam,2024,4\nGreen tomato chutney,2024,3\nPickled beetroot,2023,1",
    "Stores/veg box.eml": email(
        "Furrow Farm <boxes@furrow.example>",
        "ines@inbox.example",
        "2025-06-10",
        "In your box this week",
        "Hello Ines,\n\nThis week you have chard, broad beans and new potatoes.",
    ),
    "Manuals/stand mixer.pdf": f"Stand mixer instructions\nKnead on speed 2 only.\f{small_print('mixer')}",
    "Manuals/bread maker.pdf": "Bread maker instructions\nLiquids go in first.",
    "Downloads/pressure cooker manual.pdf": "Pressure cooker instructions\nNever fill beyond two thirds.",
    "Downloads/dl_88213.pdf": "Oven temperature chart\nGas 4 is 180 C. Gas 6 is 200 C.",
    **photos("Downloads/Screenshot {}.png", ["2025-05-02", "2025-05-19", "2025-06-07"]),
    **photos("Photos/{}.jpg", ["first loaf", "birthday pavlova", "jam shelf"]),
}
JOBS = [
    ("edit", "we're out of tahini, put it on the groceries", Adds("Planning/groceries.txt", "tahini", ("tahini",))),
    (
        "edit",
        "Just froze 7 portions of minestrone, bottom drawer. Keep the freezer sheet up to date for me?",
        Adds("Stores/freezer.xlsx", "Minestrone,7,bottom", ("minestrone", 7, "bottom")),
    ),
    (
        "edit",
        "At the end of the supper menu I'd like one more line: Coffee and truffles",
        Adds("Planning/supper menu.docx", "Coffee and truffles", ("coffee", "truffles")),
    ),
    (
        "edit",
        "The banana bread came out far too sweet again. Knock the sugar down to 110 g in the recipe.",
        Sets("Recipes/Baking/banana bread.txt", "sugar", "150", 110),
    ),
    (
        "edit",
        "Swap Thursday's risotto for lasagne on the meal plan",
        Sets("Planning/meal plan.csv", "Thursday", "risotto", "lasagne"),
    ),
    ("edit", "fish pie oven temp should be 200 not 180", Sets("Recipes/Mains/fish pie.docx", "Bake at", "180", 200)),
    (
        "edit",
        "Rob can't eat walnuts, so take them out of the banana bread ingredients",
        Removes("Recipes/Baking/banana bread.txt", "walnuts"),
    ),
    (
        "edit",
        "Pickled beetroot is all gone. Delete its row from the preserves.",
        Removes("Stores/preserves.csv", "beetroot"),
    ),
    (
        "edit",
        "I made pierogi at the weekend (a triumph), so they can come off my want to try list",
        Removes("Recipes/want to try.txt", "pierogi"),
    ),
    (
        "tidy",
        "Lemon drizzle is not a main course! Put it under Baking.",
        Moves("Recipes/Mains/lemon drizzle.txt", "Recipes/Baking/"),
    ),
    ("tidy", "pressure cooker manual should live with the other manuals", Moves("Downloads/pressure*", "Manuals/")),
    (
        "tidy",
        '"new recipe 2" is really my cheese scones. Rename it cheese scones.txt.',
        Moves("Recipes/Baking/new recipe 2.txt", "Recipes/Baking/cheese scones.txt"),
    ),
    (
        "tidy",
        "I'll never find dl_88213.pdf again under that name. Let's have oven chart.pdf",
        Moves("Downloads/dl_88213.pdf", "Downloads/oven chart.pdf"),
    ),
    (
        "tidy",
        "I'd hate to lose Nana's shortbread recipe. Put a spare copy in a new top-level folder named Keepsakes.",
        Copies("Recipes/Baking/Nana's shortbread.docx", "Keepsakes/*shortbread*.docx"),
    ),
    ("tidy", "Clear the screenshots out of Downloads, I don't need any of them", Deletes("Downloads/Screenshot*")),
    ("tidy", "Sold the bread maker, so please get rid of its manual.", Deletes("Manuals/bread maker.pdf")),
    (
        "make",
        "Save this in Recipes as vinaigrette.txt: 3 spoons olive oil, 1 spoon vinegar, a dab of mustard, shake in a jar",
        Creates("Recipes/vinaigrette.txt", ("olive oil", "vinegar", "mustard")),
    ),
    (
        "make",
        "start a spices.csv with columns Spice and Jars. so far cumin 2, paprika 1, sumac 3",
        Creates("spices.csv", ("Jars", "cumin", "paprika", "sumac", 2, 1, 3)),
    ),
    (
        "follow-up",
        ("How many portions of bolognese are in the freezer?", "We ate two last night, so make that 3"),
        Sets("Stores/freezer.xlsx", "Bolognese", "5", 3),
    ),
]
