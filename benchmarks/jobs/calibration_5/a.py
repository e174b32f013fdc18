"""A folder of a calibration set."""
# ruff: noqa: E501

from benchmarks.jobs.builders import photos
from benchmarks.jobs.changes import Adds, Copies, Deletes, Moves, Removes, Sets

LANGUAGE = "en"
NAME = "Observatory club"
FILES = {
    "members.csv": "name,locker,fees\nOona Birch,4,owing\nKit Faraday,9,settled\nMilo Trant,11,owing\nYara Quill,2,settled",
    "duties.txt": "Dome: Kit, key 3\nKitchen: Yara, key 8\nCar park: Milo, key 5",
    "wanted.txt": "red torches\neyepiece caps\ndew shield",
    "tasks.md": "# Tasks\n\n- [ ] Grease the shutter\n- [ ] Collimate the big mirror\n- [x] Renew the insurance\n- [ ] Repaint the steps",
    "notices/opening.txt": "We open on Fridays at dusk.\nVisitors pay 6 at the gate.\nDogs must stay outside.",
    "talks/comets.txt": "Comets are dirty snowballs.",
    "talks/nebulae.txt": "Nebulae are clouds of gas.",
    "talks/eclipses.txt": "Eclipses come in seasons.",
    "reports/report 2021.pdf": "Annual report for 2021",
    "reports/report 2022.pdf": "Annual report for 2022",
    "reports/report 2023.pdf": "Annual report for 2023",
    "safe/deeds.pdf": "Deeds of the hilltop",
    **photos("frames/{}.jpg", ["moon 1", "moon 2", "moon 3", "saturn", "dome"]),
}
JOBS = (
    ("tidy", "Empty out frames except for saturn", Deletes("frames/moon*|frames/dome*")),
    ("tidy", "Get rid of every report apart from 2023", Deletes("reports/report 202[12].pdf")),
    ("tidy", "Delete all the talks but the comets one", Deletes("talks/nebulae.txt|talks/eclipses.txt")),
    ("tidy", "Of the frames I only want to keep the moon shots, bin the rest", Deletes("frames/saturn*|frames/dome*")),
    ("tidy", "keep moon 2 and throw the other moons away", Deletes("frames/moon [13].jpg")),
    ("tidy", "Delete the 2021 report", Deletes("reports/report 2021.pdf")),
    ("tidy", "delete the pictures in frames", Deletes("frames/*")),
    ("tidy", "Delete talks/eclipses.txt", Deletes("talks/eclipses.txt")),
    ("tidy", "Put a spare of the members table in safe", Copies("members.csv", "safe/")),
    ("tidy", "Back up duties.txt to a new folder called spares", Copies("duties.txt", "spares/")),
    ("tidy", "Copy the deeds into a new folder named solicitor, to be safe", Copies("safe/deeds.pdf", "*solicitor/")),
    ("tidy", "Move wanted.txt to notices", Moves("wanted.txt", "notices/")),
    ("tidy", 'Move the moon frames to "Lunar work"', Moves("frames/moon*", "*Lunar work/")),
    ("tidy", 'Rename dome.jpg to "the dome at night"', Moves("frames/dome.jpg", "frames/the dome at night.jpg")),
    ("edit", 'Add "spare fuses, 5 amp" to wanted.txt', Adds("wanted.txt", "spare fuses, 5 amp", ("spare fuses", 5))),
    ("edit", "Put 'Ask Kit about the key, then lock up' in the tasks", Adds("tasks.md", "- [ ] Ask Kit about the key, then lock up", ("Ask Kit", "lock up"))),
    ("edit", "Add “No smoking in the dome.” to the opening notice", Adds("notices/opening.txt", "No smoking in the dome.", ("No smoking",))),
    ("edit", "wanted: star charts", Adds("wanted.txt", "star charts", ("star charts",))),
    ("edit", "A step stool would help: one more for wanted", Adds("wanted.txt", "step stool", ("step stool",))),
    ("edit", 'In duties.txt change "Yara" to "Oona"', Sets("duties.txt", "Kitchen", "Yara", "Oona")),
    ("edit", "Replace 'Fridays' with 'Saturdays' in opening.txt", Sets("notices/opening.txt", "dusk", "Fridays", "Saturdays")),
    ("edit", 'change "dew shield" to "dew heater" in wanted.txt', Sets("wanted.txt", "dew", "shield", "heater")),
    ("edit", "members: Oona Birch has settled", Sets("members.csv", "Oona", "owing", "settled")),
    ("edit", "Milo's fees are settled now", Sets("members.csv", "Milo", "owing", "settled")),
    ("edit", "duties: Milo has key 6 now", Sets("duties.txt", "Milo", "5", 6)),
    ("edit", "Kit is in locker 14 from today, update the members", Sets("members.csv", "Kit", "9", 14)),
    ("edit", "shutter's greased", Sets("tasks.md", "shutter", "[ ]", "[x]")),
    ("edit", "The steps are repainted, tick that off", Sets("tasks.md", "steps", "[ ]", "[x]")),
    ("edit", 'Remove the line "Dogs must stay outside." from opening.txt', Removes("notices/opening.txt", "Dogs")),
    ("two-step", "Visitors pay 7 in the opening notice, and put hand warmers on the wanted list", Sets("notices/opening.txt", "Visitors", "6", 7), Adds("wanted.txt", "hand warmers", ("hand warmers",))),
    ("two-step", "Yara has key 1 in the duties, and add lens cloths to wanted", Sets("duties.txt", "Yara", "8", 1), Adds("wanted.txt", "lens cloths", ("lens cloths",))),
)  # fmt: skip
