"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Creates, Deletes, Sets

LANGUAGE = "nl"
NAME = "IJsclub"
SKATES = table(
    "schaatsverhuur",
    86,
    {"Datum": days("2025-01-03", 0.7), "Soort": ["noren", "kunstschaatsen", "glijders"], "Paren": (1, 19)},
)
FILES = {
    "Baan/schaatsverhuur.xlsx": SKATES.sheet("Verhuur"),
    "Baan/baanregels.pdf": "Regels van de ijsbaan\nIedereen schaatst tegen de klok in.\fIJsdikte\nVoor kinderen gaat de baan open bij 7 cm ijs.\nVoor wedstrijden is 13 cm nodig.\nDe veegmachine mag pas bij 16 cm het ijs op.",
    "Kantine/bardienst.txt": "maandag: Wietske\nwoensdag: Joost\nvrijdag: Femke\nzaterdag: Abdel",
    "Kantine/snert.md": "# Snert\n\nSpliterwten een nacht laten weken. De rookworst gaat er als laatste bij.",
    **{f"Bestuur/oude begroting {year}.pdf": f"Begroting van de ijsclub voor {year}" for year in (2019, 2020, 2021)},
    "Bestuur/begroting 2025.pdf": "Begroting van de ijsclub voor dit seizoen",
    **photos("Foto's/kortebaan {}.jpg", range(1, 9)),
}
JOBS = [
    ("fact", "Hoe dik moet het ijs ook alweer zijn voordat de veegmachine erop mag?", Says(16, rivals=[7, 13])),
    ("table", "hoeveel paar noren hebben we bij elkaar verhuurd", Says(SKATES.where("Soort", "noren").total("Paren"))),
    (
        "edit",
        "Sanne neemt de bardienst op woensdag over van Joost. Wil je dat even aanpassen?",
        Sets("Kantine/bardienst.txt", "woensdag", "Joost", "Sanne"),
    ),
    ("tidy", "Die drie oude begrotingen mogen weg, die van 2025 laten staan hoor.", Deletes("Bestuur/oude begroting*")),
    (
        "make",
        "Maak een lijstje inkoop.txt met chocolademelk, slagroom en gevulde koeken",
        Creates("inkoop.txt", ("chocolademelk", "slagroom", "gevulde koek")),
    ),
]
