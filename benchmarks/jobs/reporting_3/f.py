"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Moves

LANGUAGE = "ko"
NAME = "세탁소"
TAKEN = table(
    "세탁", 170, {"접수일": days("2025-04-01", 0.5), "품목": ["셔츠", "코트", "이불", "운동화"], "수량": (1, 9)}
)
FILES = {
    "장부/접수 내역.csv": TAKEN.csv(),
    "이용 안내.docx": "# 이용 안내\n찾아가지 않은 옷은 75일 동안 보관합니다.\n세탁 불만은 12일 안에 말씀해 주세요.\n일요일은 쉽니다.",
    "얼룩 빼기.md": "# 얼룩\n\n커피 얼룩은 식초로 뺀다.\n기름 얼룩은 주방 세제를 쓴다.",
    "단골.txt": "박서윤\n최도현\n한지우",
    "편지/세제 업체.eml": email(
        "order@seje.example",
        "owner@setak.example",
        "2025-05-12",
        "배송",
        "사장님, 주문하신 세제는 다음 주에 도착합니다.",
    ),
    **{f"점검표{number}.txt": f"{number}호 건조기 점검 완료." for number in (1, 2, 3)},
    **photos("사진/수선{}.jpg", range(1, 8)),
}
JOBS = [
    ("fact", "손님이 안 찾아간 옷은 우리가 며칠까지 보관하지?", Says(75, rivals=[12])),
    ("table", "지금까지 접수한 이불 수량이 다 합쳐서 얼마야?", Says(TAKEN.where("품목", "이불").total("수량"))),
    ("tidy", "점검표들 전부 장부 폴더로 옮겨 줘", Moves("점검표*", "장부/")),
    ("absent", "가게 월세가 얼마였지?", NotThere()),
]
