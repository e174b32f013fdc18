"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Creates, Moves, Removes

LANGUAGE = "fr"
NAME = "Reliure"
TRAVAUX = table(
    "travaux de reliure",
    92,
    {"Date": days("2025-01-08", 2.1), "Couverture": ["cuir", "toile", "papier marbré"], "Prix": (38.0, 310.0)},
)
FILES = {
    "comptes/travaux facturés.csv": TRAVAUX.csv(";"),
    "comptes/bail de l'atelier.pdf": "Bail de l'atelier, impasse des Tanneurs\nLocataire : Apolline Verdurin\fObligations\nLa locataire entretient la vitrine et le store.\nAucun solvant ne doit être stocké dans la cave.\fMontants\nLe loyer mensuel est de 615 euros.\nLe dépôt de garantie est de 1 845 euros.",
    "atelier/à commander.txt": "fil de lin\ncolle d'amidon\ncarton gris\nfeuilles d'or\nruban pour signets",
    "atelier/presse.md": "# La presse\n\nLaisser les volumes sous presse toute une nuit.\nGraisser la vis à chaque saison.",
    "clients/médiathèque.eml": email(
        "Gaspard Lenoir <fonds@mediatheque.example>",
        "apolline@reliure.example",
        "2025-04-14",
        "Registres à restaurer",
        "Bonjour Madame,\n\nNous vous apporterons les registres paroissiaux dès que possible.\nMerci de conserver les étiquettes d'origine.",
    ),
    "clients/stage d'initiation.docx": "# Stage d'initiation\nChacun repart avec un carnet cousu main.\nLes outils sont prêtés.",
    "numérisation 07.pdf": "Devis pour l'affûtage de la cisaille",
    **photos("photos/missel restauré {}.jpg", range(1, 5)),
    **photos("photos/tranche dorée {}.jpg", range(1, 5)),
}
JOBS = [
    ("fact", "J'avais versé combien de dépôt de garantie pour l'atelier ?", Says(1845, rivals=[615])),
    (
        "table",
        "Pourrais-tu me dire combien m'ont rapporté au total les reliures en cuir ?",
        Says(TRAVAUX.where("Couverture", "cuir").total("Prix")),
    ),
    (
        "edit",
        "J'ai reçu le carton gris, enlève-le de ce qu'il reste à commander stp",
        Removes("atelier/à commander.txt", "carton gris"),
    ),
    (
        "tidy",
        "renomme « numérisation 07 » en « devis cisaille.pdf »",
        Moves("numérisation 07.pdf", "devis cisaille.pdf"),
    ),
    (
        "make",
        "Fais-moi une petite note salon.txt avec ce que je dois apporter au salon du livre : nappe, cartes de visite et plioirs.",
        Creates("salon.txt", ("nappe", "cartes de visite", "plioir")),
    ),
    ("absent", "Il me faut le numéro SIRET de l'atelier, tu l'as quelque part ?", NotThere()),
]
