"""A folder of a frozen set."""

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Creates, Deletes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "zh"
NAME = "快递驿站"
PARCELS = table(
    "驿站到件",
    120,
    {
        "日期": lambda place: days("2025-05-01", 1)(place // 3),
        "快递公司": lambda place: ("飞雁", "捷达", "远帆")[place % 3],
        "件数": (35, 210),
    },
)
FILES = {
    "账目/每日到件.xlsx": PARCELS.sheet("到件"),
    "账目/包装价格.csv": "名称,单价\n小纸箱,2\n大纸箱,6\n泡沫箱,9\n气泡袋,1\n",
    "店务/取件须知.docx": "# 取件须知\n请凭取件码取件。\n普通包裹免费保管5天。\n生鲜包裹请当天取走。",
    "店务/租房要点.md": "# 门面租约\n\n每月房租3800元。\n签约时交了押金7600元。\n房东是邱阿姨，水电费自理。",
    "店务/货架安排.txt": "大件放门口\n生鲜放冰柜\n退件放柜台下面",
    "邮件/扫码枪.eml": email(
        "Feiyan <wangdian@feiyan.example>",
        "yizhan@xiaoqu.example",
        "2025-06-10",
        "更换扫码枪的通知",
        "站长您好：\n\n新扫码枪将在6月24日送到。旧扫码枪请在7月12日之前寄回。\n\n飞雁快递网点部",
    ),
    **{f"通知/{day}放假通知.txt": f"{day}期间驿站休息，节后照常取件。" for day in ("春节", "清明")},
    "通知/招聘启事.txt": "招下午分拣员一名，有意者请到店面谈。",
    **photos("照片/破损包裹{}.jpg", range(1, 5)),
    **photos("照片/门头{}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "门面的押金当时交了多少来着？", Says(7600, rivals=[3800])),
    ("fact", "帮我看下，旧扫码枪最晚哪天得寄回去", Says(Day(7, 12), old=[Day(6, 24)])),
    ("table", "捷达一共到了多少件？", Says(PARCELS.where("快递公司", "捷达").total("件数"))),
    ("edit", "泡沫箱涨价了，价格表里给我改成12块", Sets("账目/包装价格.csv", "泡沫箱", "9", 12)),
    ("tidy", "春节和清明的放假通知都过期了，删了吧", Deletes("通知/*放假通知.txt")),
    ("make", "麻烦新建一个 补货.txt，写上胶带、面单纸和记号笔", Creates("补货.txt", ("胶带", "面单纸", "记号笔"))),
]
