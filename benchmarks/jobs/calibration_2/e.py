"""An upholsterer's workshop, in French."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "fr"
NAME = "Atelier de tapisserie"
HEURES = table(
    "heures du tapissier",
    58,
    {"Date": days("2025-01-06", 2.6), "Tâche": ["dégarnissage", "sanglage", "couture", "finition"], "Heures": (1, 8)},
)
FILES = {
    "atelier/à commander.txt": "sangles de jute\ncrin végétal\nsemences\ntoile blanche\nficelle à piquer",
    "atelier/tissus.csv": "Tissu;Couleur;Mètres\nVelours;émeraude;14\nLin;écru;22\nJacquard;bordeaux;6\nBouclette;ivoire;9",
    "atelier/heures.csv": HEURES.csv(";"),
    "atelier/machine à coudre.md": "# Machine à coudre\n\nHuiler chaque lundi.\nChanger l'aiguille avant de piquer du cuir.",
    "clients/en attente.md": "# Sièges en attente\n\n- Mme Delorme : bergère\n- M. Achour : canapé deux places\n- Hôtel des Tilleuls : banquette\n- Mme Guérin : prie-Dieu",
    "clients/tarifs.docx": "# Tarifs de façon, hors tissu\nChaise : 140 €\nFauteuil Voltaire : 420 €\nBergère : 590 €\nTête de lit : 260 €",
    "clients/Tilleuls.eml": email(
        "Hôtel des Tilleuls <accueil@tilleuls.example>",
        "odile@tapisserie.example",
        "2025-05-20",
        "Banquette du salon",
        "Bonjour,\n\nNous retenons le velours émeraude. Vous pouvez passer prendre la banquette le 12 juin.",
    ),
    "devis/devis Delorme.pdf": "Devis pour Mme Delorme\nRéfection d'une bergère : 590 €",
    "devis/devis Roussel.pdf": "Devis pour M. Roussel\nRéfection de quatre chaises : 560 €",
    "devis/acceptés/devis Achour.pdf": "Devis pour M. Achour\nCanapé deux places : 1 150 €",
    "papiers/numérisation 17.pdf": "Attestation d'assurance de l'atelier, année 2025",
    "papiers/bail.pdf": "Bail commercial du local de la rue des Cordiers",
    **{f"téléchargements/{nom}.pdf": f"Maison Valcourt : {nom}" for nom in ("promo janvier", "promo mars", "nuancier")},
    **photos("photos/Voltaire {}.jpg", ["avant", "après"]),
    **photos("photos/vitrine {}.jpg", range(1, 3)),
}
JOBS = [
    (
        "edit",
        "Je n'ai presque plus de ouate, note-le dans ce qu'il faut commander",
        Adds("atelier/à commander.txt", "ouate", ("ouate",)),
    ),
    (
        "edit",
        "On vient de me livrer 18 mètres de chenille moutarde. Tu peux l'ajouter au tableau des tissus ?",
        Adds("atelier/tissus.csv", "Chenille;moutarde;18", ("chenille", "moutarde", 18)),
    ),
    ("edit", "dans mes tarifs le Voltaire passe à 460 €", Sets("clients/tarifs.docx", "Voltaire", "420", 460)),
    (
        "edit",
        "Mme Guérin est repartie avec son prie-Dieu, enlève-la des sièges en attente.",
        Removes("clients/en attente.md", "Guérin"),
    ),
    (
        "tidy",
        "Bonne nouvelle, Mme Delorme a signé ! Son devis va avec les acceptés.",
        Moves("devis/devis Delorme.pdf", "devis/acceptés/"),
    ),
    (
        "tidy",
        "« numérisation 17 », ça ne me dit rien. Appelle-le plutôt assurance 2025.pdf",
        Moves("papiers/numérisation 17.pdf", "papiers/assurance 2025.pdf"),
    ),
    ("tidy", "vire les deux promos des téléchargements, elles sont périmées", Deletes("téléchargements/promo*")),
    (
        "make",
        "Crée-moi un fichier salon.txt avec ce que je dois emporter : échantillons, tréteaux, cartes de visite.",
        Creates("salon.txt", ("échantillons", "tréteaux", "cartes de visite")),
    ),
    (
        "follow-up",
        ("Il me reste combien de mètres de lin ?", "Ah non, j'ai remesuré, il y en a 17. Corrige."),
        Sets("atelier/tissus.csv", "écru", "22", 17),
    ),
]
