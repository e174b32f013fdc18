"""A folder of a frozen set."""

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, table
from benchmarks.jobs.changes import Adds, Moves

LANGUAGE = "ko"
NAME = "탁구장"
LESSONS = table(
    "탁구 레슨",
    126,
    {"날짜": days("2025-03-03", 0.8), "코치": ["한도윤", "서미래", "오태경"], "종류": ["개인", "단체", "어린이"]},
)
FILES = {
    "레슨/레슨 기록.csv": LESSONS.csv(),
    "레슨/수강 안내.docx": "# 수강 안내\n실내용 운동화를 꼭 신어 주세요.\n라켓은 무료로 빌려 드립니다.",
    "운영/살 것.txt": "연습용 공\n러버 클리너\n종이컵\n점수판",
    "운영/마감 순서.md": "# 마감 순서\n\n공을 모두 줍고 탁구대를 닦는다.\n냉난방기를 끄고 창문을 잠근다.",
    "운영/비밀번호.txt": "창고 자물쇠 번호는 4827이다.\n우편함 자물쇠 번호는 9153이다.",
    "대회/협회 안내.eml": email(
        "Takgu Association <office@takgu.example>",
        "owner@pingpong.example",
        "2025-05-12",
        "구청장배 대회 안내",
        "관장님, 안녕하세요.\n\n올해 대회는 구민 체육관에서 열립니다.\n참가자는 신분증을 가져와야 합니다.",
    ),
    **photos("사진/시상식 {}.jpg", range(1, 5)),
    **photos("사진/새 탁구대 {}.jpg", range(1, 6)),
}
JOBS = [
    ("fact", "창고 자물쇠 번호가 뭐였더라?", Says(4827, rivals=[9153])),
    ("table", "서미래 코치가 지금까지 레슨을 총 몇 번 했는지 알려 주세요.", Says(len(LESSONS.where("코치", "서미래")))),
    ("edit", "살 것 목록에 물티슈도 좀 넣어 줘", Adds("운영/살 것.txt", "물티슈", ("물티슈",))),
    ("tidy", "시상식 사진들은 전부 대회 폴더로 옮겨 줄래요?", Moves("사진/시상식*", "대회/")),
    ("absent", "오태경 코치 계좌번호가 어떻게 되지?", NotThere()),
]
