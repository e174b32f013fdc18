"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Creates, Removes

LANGUAGE = "it"
NAME = "Edicola"
INCASSI = table(
    "incassi dell'edicola",
    112,
    {
        "Data": days("2025-03-01", 0.8),
        "Reparto": ["quotidiani", "riviste", "figurine", "biglietti"],
        "Incasso": (12.0, 190.0),
    },
)
FILES = {
    "conti/incassi.csv": INCASSI.csv(";"),
    "conti/suolo pubblico.pdf": "Comune di Valmarina\nOccupazione di suolo pubblico per il chiosco di piazza dei Tigli\fObblighi\nIl titolare tiene pulita l'area intorno al chiosco.\nGli espositori non devono intralciare il passaggio.\fImporti\nIl canone annuo per il chiosco è di 1.480 euro.\nPer l'insegna luminosa si pagano 135 euro all'anno.",
    "clienti/copie da tenere da parte.txt": "Signora Baldassarri - cruciverba\nDottor Ferraguti - rivista di vela\nOttavio - fumetti western\nMaestra Lucchesi - mensile di cucina",
    "clienti/avviso ferie.docx": "# Chiusura estiva\nL'edicola resta chiusa la settimana di Ferragosto.\nBuone vacanze a tutti!",
    "fornitori/distributore.eml": email(
        "Stampa Riviera <rese@stampariviera.example>",
        "chiosco@tigli.example",
        "2025-05-19",
        "Ritiro delle rese",
        "Buongiorno,\n\nda giugno ritiriamo le rese il giovedì anziché il lunedì.\nVi preghiamo di lasciare i pacchi già legati.\n\nStampa Riviera",
    ),
    **{
        f"fornitori/bolla {mese}.pdf": f"Bolla di consegna dei periodici, {mese}"
        for mese in ("marzo", "aprile", "maggio")
    },
    **photos("foto/chiosco {}.jpg", range(1, 5)),
    **photos("foto/locandina {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Quanto pago all'anno al Comune per l'insegna luminosa?", Says(135, rivals=[1480])),
    (
        "table",
        "Mi dici quanto ho incassato in tutto con le figurine?",
        Says(INCASSI.where("Reparto", "figurine").total("Incasso")),
    ),
    (
        "edit",
        "Il dottor Ferraguti si è trasferito, toglilo dall'elenco delle copie da tenere da parte",
        Removes("clienti/copie da tenere da parte.txt", "Ferraguti"),
    ),
    (
        "make",
        "Per favore fammi un file cartello.txt con scritto: Biglietti del bus esauriti, tornano domani",
        Creates("cartello.txt", ("bus esauriti", "tornano domani")),
    ),
    ("absent", "qual è l'IBAN del distributore? devo fargli un bonifico", NotThere()),
]
