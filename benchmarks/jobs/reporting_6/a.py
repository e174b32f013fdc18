"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Nkechi"
SWIMS = table(
    "pool lengths",
    118,
    {"date": days("2025-01-04", 2), "stroke": ["crawl", "breaststroke", "backstroke"], "lengths": (12, 64)},
)
BABY = table(
    "baby spending",
    54,
    {
        "Date": days("2025-02-02", 3.5),
        "Category": ["nappies", "clothes", "formula", "toys", "classes"],
        "Paid": (4.0, 68.0),
    },
)
SHIFTS = table(
    "agency shifts",
    76,
    {
        "Date": days("2025-01-07", 3),
        "Ward": ["Cardiology", "Renal", "Maternity", "Oncology"],
        "Hours": [6, 8, 8, 10, 12],
    },
)
FILES = {
    "swimming/lengths.csv": SWIMS.csv(),
    "Tobi/spending.xlsx": BABY.sheet("Spending"),
    "Tobi/nursery terms.pdf": f"Little Acorns Day Nursery\nTerms for parents\nChild: Tobi Okafor\f{small_print('nursery')}\fCharges\nA full day is £67 and a half day is £39.\nCollecting your child after closing time costs £18 on each occasion.",
    "Tobi/changing bag.txt": "wipes\nspare vest\nmuslin\ndummy\nbarrier cream",
    "Tobi/naming day.docx": "# Tobi's naming day\nPlease join us in the garden, whatever the weather.\nThe toast will be given by Uncle Emeka.\nNo presents, just bring a favourite story.",
    "Tobi/clinic.eml": email(
        "Child Health <clinic@larchway.example>",
        "nkechi@inbox.example",
        "2025-06-03",
        "Two appointments for Tobi",
        "Dear Ms Okafor,\n\nTobi's hearing test is on 17 July.\nHis booster jabs are on 26 August.\nPlease bring his red book to both.",
    ),
    "work/agency shifts.csv": SHIFTS.csv(),
    "work/first day notes.md": "# First day\n\nMy locker is number 286.\nPayroll is on extension 4417 and the porters are on 4952.\nNight handover starts at 19:20, morning handover at 07:05.",
    "flat/boiler visit.eml": email(
        "Warmline <visits@warmline.example>",
        "nkechi@inbox.example",
        "2025-09-08",
        "We have had to move your visit",
        "Hello,\n\nYour boiler service was booked for 15 September. Our engineer is away then, so it will now be on 24 September.\nApologies for the change.",
    ),
    "flat/paint.txt": "Hall: Oatmeal\nBedroom: Heather\nBathroom: Seafoam\nKitchen: Primrose",
    "flat/contents cover.pdf": f"Harbourlight contents cover\nPolicy number: HL7730452\fExcesses\nTheft: £125\nEscape of water: £350\nAccidental damage: £80\f{small_print('contents cover')}",
    "flat/freezer.txt": "jollof rice\nfish fingers\negusi soup\npeas\nrhubarb crumble",
    "flat/neighbours.csv": "name,flat,phone\nDermot,2,07700 900318\nYasmin,5,07700 900742\nMr Pollard,6,07700 900265",
    "Downloads/document (7).pdf": "Pushchair guarantee\nThe frame is guaranteed for as long as you own it.",
    **{
        f"Downloads/payslip {month}.pdf": f"Bluebell Nursing Agency pay advice, {month}"
        for month in ("April", "May", "June")
    },
    **{f"Downloads/takeaway menu {name}.pdf": f"Dishes delivered by {name}" for name in ("Lotus", "Marmaris")},
    **photos("Downloads/first steps {}.jpg", range(1, 4)),
}
JOBS = [
    ("fact", "Stuck in traffic!! what does nursery charge if I pick him up late", Says(18, rivals=[67, 39])),
    ("fact", "When is the boiler person actually coming now?", Says(Day(9, 24), old=[Day(9, 15)])),
    (
        "fact",
        "I need to touch up the bathroom wall and can't think what that colour was called",
        Says("Seafoam", rivals=["Oatmeal", "Heather", "Primrose"]),
    ),
    ("fact", "payroll extension?", Says(4417, rivals=[4952])),
    (
        "fact",
        "The washing machine has leaked all over the rug. What's my excess for water damage on the contents insurance?",
        Says(350, rivals=[125, 80]),
    ),
    (
        "fact",
        "Could you find me Yasmin's phone number, please? She lives upstairs.",
        Says("07700 900742", rivals=["07700 900318", "07700 900265"]),
    ),
    (
        "table",
        "I dread to ask, but what have nappies cost us so far?",
        Says(BABY.where("Category", "nappies").total("Paid")),
    ),
    ("table", "How many hours of agency shifts did I work in March?", Says(SHIFTS.month("Date", 3).total("Hours"))),
    ("table", "How many times has the agency sent me to the Renal ward?", Says(len(SHIFTS.where("Ward", "Renal")))),
    ("table", "most lengths I've ever done in one swim", Says(max(SWIMS["lengths"]))),
    (
        "table",
        "Going by my swimming log, how many of my swims were backstroke ones?",
        Says(len(SWIMS.where("stroke", "backstroke"))),
    ),
    (
        "edit",
        "We ate the rhubarb crumble last night so the freezer list needs updating",
        Removes("flat/freezer.txt", "rhubarb"),
    ),
    ("edit", "Put sun hat on the changing bag list for me", Adds("Tobi/changing bag.txt", "sun hat", ("sun hat",))),
    (
        "edit",
        "Dermot has a new mobile, 07700 900871. Can you swap it for the old one in my neighbours list?",
        Sets("flat/neighbours.csv", "Dermot", "07700 900318", "07700 900871"),
    ),
    (
        "edit",
        "In the naming day invite, it's Uncle Chidi doing the toast now rather than Emeka",
        Sets("Tobi/naming day.docx", "toast", "Emeka", "Chidi"),
    ),
    (
        "tidy",
        "My payslips are all sitting in Downloads. They ought to live in the work folder.",
        Moves("Downloads/payslip*", "work/"),
    ),
    ("tidy", "get rid of the takeaway menus, I'm being good", Deletes("Downloads/takeaway*")),
    (
        "tidy",
        "Please rename document (7).pdf to pushchair guarantee.pdf",
        Moves("Downloads/document (7).pdf", "Downloads/pushchair guarantee.pdf"),
    ),
    (
        "make",
        "Write a note for the sitter and save it as sitter.txt: bottle at seven, rabbit in the cot, landing light stays on.",
        Creates("sitter.txt", ("bottle", "rabbit", "landing light")),
    ),
    (
        "make",
        "Can I have a new list called gala kit in the swimming folder? Goggles, nose clip, flip flops.",
        Creates("swimming/gala?kit*", ("goggles", "nose clip", "flip flops")),
    ),
    (
        "two-step",
        "I'm ringing the contents insurers tomorrow. Dig out my policy number and save it in a note named claim.txt so it's to hand.",
        Creates("claim.txt", ("HL7730452",)),
    ),
    ("follow-up", ("What date is Tobi's hearing test?", "ok and his jabs"), Says(Day(8, 26), old=[Day(7, 17)])),
    (
        "no-file",
        "If a twelve and a half hour shift starts at 7:15 in the morning, what time does it finish?",
        Says(Clock(19, 45)),
    ),
    ("absent", "What's the serial number of my laptop? I'm hoping I wrote it down.", NotThere()),
]
