"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Moves, Sets

LANGUAGE = "zh"
NAME = "茶叶店"
SOLD = table(
    "茶叶",
    180,
    {
        "日期": days("2025-03-01", 0.5),
        "品种": ["龙井", "普洱", "铁观音", "白茶"],
        "盒数": (1, 12),
        "销售额": (68.0, 1500.0),
    },
)
FILES = {
    "账目/销售明细.csv": SOLD.csv(),
    "会员规则.docx": "# 会员规则\n累计消费满2600元可升级为金卡会员。\n累计消费满800元可升级为银卡会员。\n积分每年年底清零。",
    "冲泡方法.md": "# 冲泡\n\n龙井用82度的水。\n普洱用沸水，先洗茶一遍。",
    "值班表.txt": "周一：小陈\n周二：小林\n周三：阿芳",
    "邮件/包装厂.eml": email(
        "sales@baozhuang.example", "shop@chaye.example", "2025-04-07", "礼盒", "您好，新礼盒的联系人是赵经理。"
    ),
    **{f"进货单{number}.txt": f"第{number}批进货已验收。" for number in (1, 2, 3)},
    **photos("图片/新茶{}.jpg", range(1, 8)),
}
JOBS = [
    ("fact", "客人要消费多少才能升金卡？", Says(2600, rivals=[800])),
    ("table", "普洱总共卖出去多少盒？", Says(SOLD.where("品种", "普洱").total("盒数"))),
    ("edit", "值班表上周二换成老周", Sets("值班表.txt", "周二", "小林", "老周")),
    ("tidy", "帮我把那几张进货单都放到账目文件夹里", Moves("进货单*", "账目/")),
    ("absent", "店里的无线网密码是什么？", NotThere()),
]
