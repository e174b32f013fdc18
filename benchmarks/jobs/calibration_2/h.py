"""A dry cleaner's shop, in Italian."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Deletes, Moves, Removes, Sets

LANGUAGE = "it"
NAME = "Lavanderia Airone"
INCASSI = table(
    "incassi della lavanderia",
    72,
    {
        "Data": days("2025-02-03", 1.7),
        "Servizio": ["lavaggio a secco", "stiratura", "riparazioni"],
        "Euro": (18.0, 260.0),
    },
)
FILES = {
    "banco/listino.csv": "Capo;Prezzo\nCamicia;3,50\nGiacca;8,00\nCappotto;14,00\nPiumone;22,00\nCravatta;4,20",
    "banco/da ritirare.txt": "Ferraro - cappotto cammello\nBellini - abito da sposa\nDe Santis - due giacche\nOrlando - tende del salotto",
    "banco/avviso ferie.docx": "# Avviso alla clientela\nLa lavanderia resta chiusa per ferie nel mese di luglio.\nSi prega di ritirare i capi per tempo.\nGrazie e buona estate!",
    "laboratorio/da ordinare.txt": "grucce\nsacchi copriabito\nsmacchiatore\ncartellini",
    "laboratorio/turni.md": "# Turni alla pressa\n\n- Lunedì: Marta\n- Martedì: Samir\n- Mercoledì: Marta\n- Giovedì: Loredana\n- Venerdì: Samir",
    "laboratorio/macchie.md": "# Macchie\n\nVino: trattare subito, senza strofinare.\nCera: carta assorbente e ferro tiepido.",
    "alberghi/consegne.xlsx": "# Consegne\nAlbergo,Giorno,Sacchi\nMiramonti,lunedì,12\nLocanda del Ponte,mercoledì,5\nStella Alpina,venerdì,9",
    "alberghi/Miramonti.eml": email(
        "Hotel Miramonti <direzione@miramonti.example>",
        "info@airone.example",
        "2025-05-26",
        "Tovaglie",
        "Buongiorno,\n\nda giugno vi manderemo anche le tovaglie del ristorante.",
    ),
    "contabilità/incassi.csv": INCASSI.csv(";"),
    "contabilità/documento (4).pdf": "Rapporto di revisione della caldaia\nEsito regolare.",
    "contabilità/bollette/luce aprile.pdf": "Bolletta della luce, aprile: 612 euro",
    "scaricati/luce maggio.pdf": "Bolletta della luce, maggio: 587 euro",
    "scaricati/volantino fiera 2023.pdf": "Fiera del pulito 2023: programma",
    "scaricati/manuale pressa.pdf": "Pressa a vapore: istruzioni per l'uso",
    **photos("foto/{}.jpg", ["insegna", "vetrina", "abito Bellini", "furgone"]),
}
JOBS = [
    (
        "edit",
        "Segna l'appretto tra le cose da ordinare, che è quasi finito",
        Adds("laboratorio/da ordinare.txt", "appretto", ("appretto",)),
    ),
    ("edit", "da oggi la camicia costa 3,90, aggiorna il listino", Sets("banco/listino.csv", "Camicia", "3,50", 3.9)),
    (
        "edit",
        "Nell'avviso delle ferie ho scritto luglio, ma chiudiamo ad agosto. Me lo sistemi?",
        Sets("banco/avviso ferie.docx", "chiusa", "luglio", "agosto"),
    ),
    (
        "edit",
        "La signora Ferraro è passata a prendere il cappotto, toglila dai capi da ritirare.",
        Removes("banco/da ritirare.txt", "Ferraro"),
    ),
    (
        "tidy",
        "La bolletta della luce di maggio è rimasta negli scaricati: spostala dove sta quella di aprile",
        Moves("scaricati/luce maggio.pdf", "contabilità/bollette/"),
    ),
    (
        "tidy",
        "Puoi rinominare «documento (4)» in revisione caldaia.pdf? Così lo ritrovo.",
        Moves("contabilità/documento (4).pdf", "contabilità/revisione caldaia.pdf"),
    ),
    ("tidy", "butta pure il volantino della fiera, è di due anni fa", Deletes("scaricati/volantino*")),
    (
        "follow-up",
        ("Chi c'è alla pressa il giovedì?", "D'ora in poi ci va Paola al posto suo, cambialo"),
        Sets("laboratorio/turni.md", "Giovedì", "Loredana", "Paola"),
    ),
]
