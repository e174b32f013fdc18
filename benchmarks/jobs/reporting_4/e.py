"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Moves
from benchmarks.jobs.values import Day

LANGUAGE = "fr"
NAME = "Huîtres"
VENTES = table(
    "ventes d'huîtres",
    96,
    {"Date": days("2025-01-04", 1.8), "Marché": ["Kerlouen", "Port-Salin", "Trévanec"], "Douzaines": (8, 74)},
)
FILES = {
    "marchés/ventes.csv": VENTES.csv(";"),
    "marchés/dans le camion.txt": "balance\nglace\ncouteaux\nparasol\ncaisse",
    "marchés/dégustation.docx": "# Dégustation à la cabane\nVenez goûter nos huîtres face à la mer.\nLe pain et le beurre sont offerts.",
    "papiers/concession.pdf": "Concession ostréicole de l'anse du Goéland\nTitulaire : Maëlle Tournesol\fConditions générales\nLe titulaire entretient les tables et le balisage.\nLa concession ne peut pas être sous-louée.\fSommes dues\nLa redevance annuelle est de 1 265 euros.\nLes frais de dossier sont de 180 euros.",
    "papiers/écloserie.eml": email(
        "Firmin <contact@ecloserie.example>",
        "maelle@cabane.example",
        "2025-03-10",
        "Votre naissain",
        "Bonjour Maëlle,\n\nLe naissain sera livré le 24 avril. La facture est à régler pour le 15 mai.\nBonne marée !",
    ),
    "parcs/entretien.md": "# Entretien\n\nRetourner les poches à chaque grande marée.\nRincer le tracteur à l'eau douce.",
    **{
        f"papiers/analyse de l'eau {mois}.pdf": f"Analyse de l'eau, {mois} : conforme"
        for mois in ("janvier", "février")
    },
    **photos("photos/chaland {}.jpg", range(1, 4)),
    **photos("photos/étal {}.jpg", range(1, 5)),
}
JOBS = [
    ("fact", "C'est combien déjà, la redevance annuelle pour la concession ?", Says(1265, rivals=[180])),
    (
        "table",
        "En tout, j'ai vendu combien de douzaines à Port-Salin ?",
        Says(VENTES.where("Marché", "Port-Salin").total("Douzaines")),
    ),
    (
        "edit",
        "Rajoute les citrons à la liste de ce que j'emporte dans le camion",
        Adds("marchés/dans le camion.txt", "citrons", ("citron",)),
    ),
    ("tidy", "Tu peux ranger les photos du chaland dans le dossier parcs ?", Moves("photos/chaland*", "parcs/")),
    (
        "follow-up",
        ("Il arrive quand, le naissain ?", "Et je dois le payer pour quand ?"),
        Says(Day(5, 15), old=[Day(4, 24)]),
    ),
    ("absent", "C'est quoi l'immatriculation du camion ?", NotThere()),
]
