"""A folder of a frozen set."""

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Creates, Deletes, Removes
from benchmarks.jobs.values import Day

LANGUAGE = "ja"
NAME = "銭湯"
GUESTS = table(
    "銭湯の客数",
    110,
    {"日付": days("2025-02-01", 1), "薬湯": ["ゆず", "よもぎ", "ひのき", "しょうが"], "客数": (42, 168)},
)
FILES = {
    "番台/客数.csv": GUESTS.csv(),
    "番台/貸出料金.md": "# 貸出料金\n\nバスタオルは170円。\nサウナマットは120円。\n石けんは備え付け。",
    "番台/売店の飲み物.txt": "コーヒー牛乳\nラムネ\n麦茶\nトマトジュース\n甘酒",
    "設備/点検の連絡.eml": email(
        "Yugen Setsubi <tenken@yugen.example>",
        "bandai@tsukimiyu.example",
        "2025-05-12",
        "点検日のご案内",
        "月見湯さま\n\nボイラーの点検は6月18日、煙突の掃除は7月9日に伺います。\nよろしくお願いいたします。",
    ),
    "設備/掃除の手順.txt": "湯を抜く\n床をみがく\n桶を干す",
    "掲示/入浴のお願い.docx": "# 入浴のお願い\n体を洗ってから湯船にお入りください。\n脱衣所での撮影はご遠慮ください。",
    **{f"掲示/古い貼り紙{year}.txt": f"{year}年の年末は休まず営業します。" for year in (2022, 2023)},
    **photos("写真/富士山の壁絵{}.jpg", range(1, 5)),
    **photos("写真/のれん{}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "ボイラーの点検って、いつ来てくれるんだっけ？", Says(Day(6, 18), rivals=[Day(7, 9)])),
    ("fact", "バスタオルの貸し出し、うちはいくらにしてた？", Says(170, rivals=[120])),
    ("table", "よもぎ湯の日のお客さん、全部合わせると何人になる？", Says(GUESTS.where("薬湯", "よもぎ").total("客数"))),
    (
        "edit",
        "トマトジュースはもう置かないから、売店の飲み物から外しといて",
        Removes("番台/売店の飲み物.txt", "トマトジュース"),
    ),
    ("tidy", "古い貼り紙は二つとも要らないので捨ててください", Deletes("掲示/古い貼り紙*")),
    ("make", "「下駄箱の鍵を直す」と書いたメモを、修理.txt という名前で作って", Creates("修理.txt", ("下駄箱の鍵",))),
]
