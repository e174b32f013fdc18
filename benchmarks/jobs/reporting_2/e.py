"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Deletes, Removes
from benchmarks.jobs.values import Day

LANGUAGE = "it"
NAME = "Condominio"
COSTS = table(
    "condominio",
    90,
    {
        "Data": days("2025-01-08", 3),
        "Voce": ["pulizie", "ascensore", "giardino", "luce scale"],
        "Importo": (25.0, 610.0),
    },
)
FILES = {
    "Bilancio/spese 2025.csv": COSTS.csv(";"),
    "regolamento.pdf": "Regolamento di condominio\nLe biciclette vanno lasciate in cortile.\fRiscaldamento\nL'impianto si accende il 15 ottobre e si spegne il 10 aprile.",
    "Verbali/assemblea marzo.docx": "# Assemblea di marzo\nIl rifacimento del tetto è affidato alla ditta Bellandi.\nLe offerte di Corsini e di Edilnova sono state respinte.",
    "guasti.txt": "citofono scala B\nlampadina del garage\ncancello che cigola",
    "avviso vecchio.txt": "Domani manca l'acqua.",
    **{f"Bilancio/rata {number}.pdf": f"Avviso di pagamento della rata {number}" for number in (1, 2, 3)},
    **photos("Foto/tetto {}.jpg", range(1, 8)),
}
JOBS = [
    ("fact", "A chi abbiamo dato i lavori del tetto?", Says("Bellandi", rivals=["Corsini", "Edilnova"])),
    ("table", "Quanto ci è costato l'ascensore nel 2025?", Says(COSTS.where("Voce", "ascensore").total("Importo"))),
    ("edit", "Il citofono è stato riparato, toglilo dall'elenco dei guasti", Removes("guasti.txt", "citofono")),
    ("tidy", "Cancella pure l'avviso vecchio", Deletes("avviso vecchio.txt")),
    ("follow-up", ("Quando si accende il riscaldamento?", "E quando si spegne?"), Says(Day(4, 10), old=[Day(10, 15)])),
]
