"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Adds, Moves
from benchmarks.jobs.values import Day

LANGUAGE = "ja"
NAME = "書道教室"
FEES = table(
    "月謝",
    110,
    {
        "入金日": days("2025-01-06", 1.5),
        "クラス": ["幼児", "小学生", "中学生", "大人"],
        "金額": [3300, 4400, 5500, 6600, 7150],
    },
)
FILES = {
    "会計/月謝記録.xlsx": FEES.sheet("入金"),
    "お知らせ/作品展のご案内.docx": "# 作品展のご案内\n今年の作品展は11月22日に市民ギャラリーで開催します。\n作品の提出締切は10月31日です。\n出品料は一点につき1800円です。",
    "お知らせ/夏休み.docx": "# 夏休みについて\nお盆の週は教室をお休みします。",
    "注文するもの.txt": "半紙\n墨汁\n小筆",
    "教室メモ.md": "# メモ\n\n駐輪場は建物の裏にあります。\n予備の鍵は管理人さんが持っています。",
    **{f"お手本/{month}月.txt": word for month, word in [(4, "桜"), (5, "新緑"), (6, "青空")]},
    **photos("作品{}.jpg", range(1, 5)),
    **photos("写真/教室{}.jpg", range(1, 5)),
}
JOBS = [
    ("fact", "作品展の提出締切っていつだっけ？", Says(Day(10, 31), old=[Day(11, 22)])),
    ("table", "大人クラスの月謝は合計でいくら入ってる？", Says(FEES.where("クラス", "大人").total("金額"))),
    ("edit", "注文するものに文鎮を足しておいて", Adds("注文するもの.txt", "文鎮", ("文鎮",))),
    ("tidy", "作品1〜4の画像を写真フォルダに移してください", Moves("作品?.jpg", "写真/")),
    ("no-file", "オーストラリアの首都はどこ？", Says("キャンベラ|Canberra", old=["シドニー"])),
]
