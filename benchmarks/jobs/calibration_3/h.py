"""The folder of someone who teaches the bağlama, in Turkish."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets

LANGUAGE = "tr"
NAME = "Bağlama dersleri"
YOKLAMA = table(
    "yoklama",
    44,
    {"Tarih": days("2025-01-07", 3.5), "Grup": ["başlangıç", "orta", "ileri"], "Gelen": (3, 12)},
)
FILES = {
    "kurs/öğrenciler.csv": "Ad;Seviye;Gün\nDefne Aksoy;orta;salı\nMert Erdem;başlangıç;cuma\nZeynep Korkmaz;ileri;pazartesi\nBurak Tekin;orta;salı\nSelin Duran;başlangıç;cuma",
    "kurs/yoklama.csv": YOKLAMA.csv(";"),
    "kurs/ücretler.xlsx": "# Ücretler\nDers,Lira\nBirebir ders,700\nGrup dersi,350\nÇevrimiçi ders,500",
    "kurs/alınacaklar.txt": "yedek tel\nmızrap\nakort aleti\nnota sehpası",
    "konser/repertuvar.md": "# Repertuvar\n\n- Çanakkale Türküsü\n- Sarı Gelin\n- Drama Köprüsü\n- Çökertme\n- Yemen Türküsü",
    "konser/davetiye.docx": "# Yıl sonu konseri\nÖğrencilerimizi dinlemeye bekleriz.\nYer: Halk Eğitim Merkezi\nGiriş ücretsizdir.",
    "konser/davetiye taslak.docx": "# Konser\nYer henüz belli değil.",
    "notalar/akort.txt": "Bağlama düzeni: la, sol, re\nBozuk düzen: sol, re, la",
    **photos("notalar/{} nota.png", ["Sarı Gelin", "Drama Köprüsü"]),
    **photos("masaüstü/{} nota.png", ["Çökertme", "Yemen Türküsü"]),
    "masaüstü/yeni belge.txt": "Bu haftanın ödevi\nHer gün on dakika tezene çalış.\nİlk iki ölçüyü ezberle.",
    "masaüstü/fatura.pdf": "Fatura: iki adet tel seti, 480 TL",
    **photos("fotoğraflar/prova {}.jpg", range(1, 4)),
}
JOBS = [
    (
        "edit",
        "Yeni öğrencim var: Kerem Uysal, orta seviye, cuma günü gelecek. Öğrenci listesine ekler misin?",
        Adds("kurs/öğrenciler.csv", "Kerem Uysal;orta;cuma", ("Kerem Uysal", "orta", "cuma")),
    ),
    ("edit", "grup dersinin ücretini 420 lira yap", Sets("kurs/ücretler.xlsx", "Grup dersi", "350", 420)),
    ("edit", "Drama Köprüsü konsere yetişmeyecek, repertuvardan çıkaralım.", Removes("konser/repertuvar.md", "Drama")),
    (
        "tidy",
        "Masaüstü klasöründe kalan iki notayı da diğer notaların yanına taşı",
        Moves("masaüstü/*nota.png", "notalar/"),
    ),
    ("tidy", "yeni belge.txt dosyasının adı ödev.txt olsun", Moves("masaüstü/yeni belge.txt", "masaüstü/ödev.txt")),
    (
        "tidy",
        "Davetiyenin son hali hazır, taslağına artık gerek yok. Silebilirsin.",
        Deletes("konser/davetiye taslak.docx"),
    ),
    (
        "make",
        "Konser klasöründe sahne.txt diye bir liste açar mısın? İçinde mikrofon, tabure ve hoparlör yazsın.",
        Creates("konser/sahne.txt", ("mikrofon", "tabure", "hoparlör")),
    ),
    (
        "follow-up",
        ("Alınacaklar listemde neler var?", "bir de metronom yaz"),
        Adds("kurs/alınacaklar.txt", "metronom", ("metronom",)),
    ),
]
