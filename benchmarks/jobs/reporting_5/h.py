"""A folder of a frozen set."""

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Moves

LANGUAGE = "zh"
NAME = "照相馆"
ORDERS = table(
    "照相馆订单",
    110,
    {"日期": days("2025-02-10", 1.1), "项目": ["证件照", "全家福", "毕业照", "老照片修复"], "金额": (30, 480)},
)
FILES = {
    "账目/订单.csv": ORDERS.csv(),
    "账目/店面租约.docx": "# 店面租约\n每月租金为4350元。\n押金为8700元。\n不得擅自改动门面。",
    "器材/要买的东西.txt": "相纸\n墨盒\n灰色背景布\n相框",
    "器材/保养.md": "# 器材保养\n\n镜头用完放回防潮箱。\n闪光灯每周检查一次。",
    "顾客/拍照须知.docx": "# 拍照须知\n拍证件照请穿深色有领上衣。\n取片时请出示小票。",
    "顾客/学校来信.eml": email(
        "Qinghe School <office@qinghe.example>",
        "lan@zhaoxiang.example",
        "2025-05-20",
        "毕业合影",
        "兰师傅：\n\n合影地点在操场，下雨就改到礼堂。",
    ),
    "橱窗/说明.txt": "橱窗里的样片每季度换一次。",
    **photos("样片/旗袍{}.jpg", range(1, 4)),
    **photos("样片/周岁{}.jpg", range(1, 6)),
}
JOBS = [
    ("fact", "当初租店面交了多少押金来着？", Says(8700, rivals=[4350])),
    ("table", "帮我算算全家福一共收了多少钱", Says(ORDERS.where("项目", "全家福").total("金额"))),
    ("table", "老照片修复总共接了几单？", Says(len(ORDERS.where("项目", "老照片修复")))),
    ("edit", "反光板坏了，记到要买的东西里吧", Adds("器材/要买的东西.txt", "反光板", ("反光板",))),
    ("tidy", "麻烦把那几张旗袍的样片挪到橱窗文件夹里", Moves("样片/旗袍*", "橱窗/")),
]
