"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Creates, Deletes, Removes
from benchmarks.jobs.values import Day

LANGUAGE = "ja"
NAME = "人力車"
RUNS = table(
    "人力車の運行",
    112,
    {"日付": days("2025-03-15", 1), "コース": ["竹林", "寺町", "川沿い", "城下"], "乗客数": (4, 37)},
)
FILES = {
    "受付/運行記録.csv": RUNS.csv(),
    "受付/追加料金.md": "# 追加料金\n\n記念写真の台紙は650円。\n駅までのお迎えは900円。\nひざ掛けは無料。",
    "受付/立ち寄り先.txt": "だんご屋\n縁結びの神社\n造り酒屋\n太鼓橋\n足湯",
    "車庫/職人さんから.eml": email(
        "Wadachi Kobo <shuri@wadachi.example>",
        "uketsuke@idaten.example",
        "2025-08-04",
        "仕上がりの予定",
        "いだてん屋さま\n\nお預かりした車輪は9月11日、幌は10月2日にお返しできます。\n今しばらくお待ちください。",
    ),
    "車庫/出発前にやること.txt": "梶棒をふく\n座布団を替える\n提灯を確かめる",
    "案内/ご乗車の前に.docx": "# ご乗車の前に\n走行中は立ち上がらないでください。\n大きなお荷物は受付でお預かりします。",
    **{f"案内/没になったチラシ{number}.txt": f"風を切って町めぐり（第{number}案）" for number in (1, 2)},
    **photos("写真/花嫁行列{}.jpg", range(1, 5)),
    **photos("写真/紅葉の坂{}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "修理に出してる幌、戻ってくるのは何日だったかな", Says(Day(10, 2), rivals=[Day(9, 11)])),
    ("fact", "駅まで迎えに来てほしいってお客さんがいるんだけど、追加でいくらもらうの？", Says(900, rivals=[650])),
    ("table", "竹林コースって、これまでに延べ何人乗せた？", Says(RUNS.where("コース", "竹林").total("乗客数"))),
    ("edit", "造り酒屋さんが店じまいしたので、立ち寄り先から消しておいて", Removes("受付/立ち寄り先.txt", "造り酒屋")),
    ("tidy", "没になったチラシ、もう見ないから両方とも処分しちゃって", Deletes("案内/没になったチラシ*")),
    (
        "make",
        "忘れそうなので、注文.txt を新しく作って「地下足袋を買い足す」と入れておいてください",
        Creates("注文.txt", ("地下足袋",)),
    ),
]
