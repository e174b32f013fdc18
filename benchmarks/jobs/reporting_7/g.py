"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Moves, Sets

LANGUAGE = "tr"
NAME = "Fındık Bahçesi"
HASAT = table(
    "fındık hasadı",
    84,
    {"Tarih": days("2025-08-08", 0.3), "Bahçe": ["Dereboyu", "Tepebaşı", "Kestanelik"], "Kilo": (18, 95)},
)
FILES = {
    "hasat/toplanan fındık.csv": HASAT.csv(";"),
    "hasat/işçiler.txt": "Nurten: 9 gün\nCemal: 12 gün\nSevgi: 7 gün\nHayri: 11 gün",
    "hasat/kurutma.md": "# Kurutma\n\nFındık harmanda ince serilir.\nAkşam olunca üstü brandayla örtülür.",
    "satış/tüccar.eml": email(
        "Rasim Kalafat <rasim@kalafatgida.example>",
        "emine@bahce.example",
        "2025-08-20",
        "Bu senenin fiyatlari",
        "Merhaba Emine Hanım,\n\nBu sene tombul fındığın kilosuna 214 lira, sivri fındığın kilosuna 187 lira veriyoruz.\nÇuvalları biz getiririz.\n\nRasim",
    ),
    "satış/kooperatif duyurusu.docx": "# Kooperatif duyurusu\nÜrün teslimi için önceden sıra alınmalıdır.\nNemli ürün kabul edilmez.",
    "bakım/budama.txt": "Dip sürgünleri sonbaharda temizlenecek.\nKuruyan dallar kesilecek.",
    "gübreleme planı.docx": "# Gübreleme planı\nÖnce toprak tahlili yaptırılacak.\nKireç yalnızca Tepebaşı bahçesine verilecek.",
    **photos("fotoğraflar/harman {}.jpg", range(1, 5)),
    **photos("fotoğraflar/yayla yolu {}.jpg", range(1, 5)),
}
JOBS = [
    ("fact", "Rasim Bey bu sene tombul fındığın kilosuna kaç lira veriyordu?", Says(214, rivals=[187])),
    ("table", "Dereboyu'ndan toplam kaç kilo fındık topladık?", Says(HASAT.where("Bahçe", "Dereboyu").total("Kilo"))),
    (
        "edit",
        "İşçi listesinde Cemal'e 12 gün yazmışım, 14 olacak. Düzeltir misin?",
        Sets("hasat/işçiler.txt", "Cemal", "12", 14),
    ),
    ("tidy", "gübreleme planını bakım klasörüne taşı", Moves("gübreleme planı.docx", "bakım/")),
    ("no-file", "Tanesi 65 kilodan 13 çuval kaç kilo eder?", Says(845)),
]
