"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Moves, Removes

LANGUAGE = "fr"
NAME = "Gîte"
STAYS = table(
    "séjours",
    58,
    {
        "Arrivée": days("2025-03-01", 4),
        "Chambre": ["Lavande", "Olivier", "Tilleul"],
        "Nuits": (1, 7),
        "Montant": (75.0, 690.0),
    },
)
FILES = {
    "Compta/réservations 2025.csv": STAYS.csv(";"),
    "livret d'accueil.pdf": "Bienvenue au Mas des Cigales\nLes arrivées se font à partir de 16 h.\nLe petit déjeuner est servi sur la terrasse.\fTarifs annexes\nLe forfait ménage coûte 65 euros.\nUn chien est accepté pour 12 euros par nuit.\nLa caution est de 300 euros.",
    "travaux.md": "# Travaux\n\n- repeindre les volets\n- détartrer le chauffe-eau\n- tailler la haie",
    "artisans.txt": "Piscine : M. Roux\nToiture : Mme Garnier",
    "document (3).pdf": "Attestation d'assurance du Mas des Cigales",
    "Courrier/mairie.eml": email(
        "accueil@mairie.example",
        "mas@cigales.example",
        "2025-01-15",
        "Taxe de séjour",
        "Bonjour,\n\nLa déclaration se fait désormais chaque trimestre.",
    ),
    **{
        f"Compta/facture linge {mois}.pdf": f"Blanchisserie du Pont\nFacture de {mois}"
        for mois in ("avril", "mai", "juin")
    },
    **photos("Photos/chambre {}.jpg", range(1, 8)),
}
JOBS = [
    ("fact", "On facture combien le ménage, déjà ?", Says(65, rivals=[12, 300])),
    (
        "table",
        "Combien la chambre Olivier nous a rapporté en tout en 2025 ?",
        Says(STAYS.where("Chambre", "Olivier").total("Montant")),
    ),
    ("edit", "La haie est taillée, tu peux l'enlever de la liste des travaux", Removes("travaux.md", "haie")),
    ("tidy", "Renomme « document (3).pdf » en « assurance.pdf » stp", Moves("document (3).pdf", "assurance.pdf")),
    ("absent", "Quelle est la profondeur de la piscine ?", NotThere()),
]
