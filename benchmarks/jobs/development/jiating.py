"""A Chinese household."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Moves, Removes

LANGUAGE = "zh"
LEDGER = table(
    "账本",
    150,
    {"日期": days("2025-01-01", 1.2), "类别": ["买菜", "交通", "水电", "外卖", "学费"], "金额": (12.0, 480.0)},
)
FILES = {
    "家庭账本.xlsx": LEDGER.sheet("支出"),
    "购物清单.txt": "大米\n酱油\n鸡蛋\n洗衣液\n苹果",
    "文件/租房合同.docx": "# 房屋租赁合同\n出租人：王建国\n每月租金为4600元，每月5日前支付。\n押金为9200元，退房时返还。\n物业费由出租人承担。",
    "文件/家长会通知.docx": "# 家长会通知\n本学期家长会定于4月18日下午举行，地点在三楼多功能厅。",
    "备忘录.md": "# 备忘\n\n快递柜在小区东门。\n奶奶的降压药每天早上吃一片。",
    "新建文本文档.txt": "红烧肉：五花肉、冰糖、生抽，小火炖一小时。",
    **{f"账单/电费{month}月.txt": f"{month}月电费：{amount}元" for month, amount in [(1, 218), (2, 247), (3, 163)]},
    **photos("照片/春节{}.jpg", range(1, 8)),
}
JOBS = [
    ("fact", "我们租房的押金是多少来着？", Says(9200, old=[4600])),
    ("table", "账本里外卖一共花了多少钱？", Says(LEDGER.where("类别", "外卖").total("金额"))),
    ("edit", "鸡蛋已经买了，从购物清单里去掉吧", Removes("购物清单.txt", "鸡蛋")),
    ("tidy", "把“新建文本文档.txt”改名为“红烧肉.txt”", Moves("新建文本文档.txt", "红烧肉.txt")),
]
