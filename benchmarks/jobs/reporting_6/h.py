"""A folder of a frozen set."""

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Sets
from benchmarks.jobs.values import Day

LANGUAGE = "ja"
NAME = "畳店"
ORDERS = table("畳の受注", 98, {"日付": days("2025-01-10", 2.4), "作業": ["表替え", "裏返し", "新調"], "枚数": (2, 18)})
FILES = {
    "帳簿/受注一覧.xlsx": ORDERS.sheet("受注"),
    "帳簿/料金表.docx": "# 一枚あたりの料金\n表替えは7800円です。\n裏返しは4300円です。\n新調は15600円です。",
    "現場/配達担当.txt": "北町：森田\n駅前：小川\n港地区：西村",
    "現場/道具の手入れ.md": "# 手入れ\n\n包丁は毎朝研ぐ。\n縫い機には週末に油をさす。",
    "メール/旅館.eml": email(
        "okami@matsukaze.example",
        "mise@tatami.example",
        "2025-08-20",
        "納品日の変更",
        "いつもお世話になっております。松風旅館です。\n\n大広間の畳の納品は9月12日の予定でしたが、9月26日に変更をお願いいたします。",
    ),
    **photos("写真/施工後 {}.jpg", range(1, 8)),
    **photos("写真/縁の見本 {}.jpg", ["紺", "茶", "若草", "金"]),
}
JOBS = [
    ("fact", "うちの裏返しって一枚いくらだったっけ？", Says(4300, rivals=[7800, 15600])),
    ("fact", "松風旅館さんへの納品は、結局いつになりましたか。", Says(Day(9, 26), old=[Day(9, 12)])),
    (
        "table",
        "受注一覧で、表替えは全部で何枚になるか教えてください",
        Says(ORDERS.where("作業", "表替え").total("枚数")),
    ),
    ("edit", "駅前の配達担当、小川から藤井に変えておいて", Sets("現場/配達担当.txt", "駅前", "小川", "藤井")),
    ("no-file", "六畳の部屋が七つと八畳の部屋が三つだと、畳は合計何枚？", Says(66)),
]
