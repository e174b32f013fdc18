"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "Leocadia"
CRUISES = table(
    "narrowboat days",
    105,
    {
        "date": days("2025-03-08", 1.7),
        "canal": ["Ashby", "Coventry", "Oxford", "Caldon"],
        "miles": (3, 19),
        "locks": (0, 14),
    },
)
COSTS = table(
    "narrowboat running costs",
    72,
    {"Date": days("2025-01-03", 3.4), "Item": ["diesel", "coal", "gas", "pump-out", "paint"], "Cost": (14.0, 125.0)},
)
SHIFTS = table(
    "agency pharmacy shifts",
    84,
    {"Date": days("2025-01-06", 2.9), "Branch": ["Atherley", "Nunwick", "Rugden"], "Hours": (4, 10)},
)
FILES = {
    "boat/cruising log.csv": CRUISES.csv(),
    "boat/running costs.xlsx": COSTS.sheet("2025"),
    "boat/engine notes.md": "# Engine\n\nChange the oil every 250 hours.\nChange the fuel filter every 750 hours.\nGive the stern greaser a turn after each day's cruising.\nThe spare fan belt lives in the bow locker.",
    "boat/mooring agreement.pdf": f"Heron Basin winter mooring agreement\nBoat: Slow Marmalade\nOwner: Leocadia Finch\f{small_print('winter mooring')}\fCharges and leaving\nThe mooring fee is £215 a month.\nA lost gate fob costs £35 to replace.\nTo give up the berth you must tell us 45 days ahead.",
    "boat/survey.pdf": f"Hull survey of Slow Marmalade\nSurveyor: Hamish Drinkwater\nReport number: HS-60418\f{small_print('hull survey', 8)}\fFindings\nThe base plate is sound.\nThe anodes are half worn.\nThe market value is put at £48,500.\nThe recommended repairs should cost about £1,900.",
    "boat/before winter.txt": "sweep the flue\ntop up the antifreeze\nreseal the side hatch\nlag the water pipes\norder kindling",
    "boat/for guests.docx": "# Welcome aboard\nYour towels are in the drawer under the dinette.\nPlease keep showers short.\nThe life jackets hang by the back steps.\nNo hairdryers, as they trip the inverter.",
    "work/shifts.csv": SHIFTS.csv(),
    "work/people.txt": "Agency bookings: Marisol, 07700 900318\nAgency payroll: Tobias, 07700 900542\nNunwick manager: Priyanka, 07700 900767",
    "mail/dry dock.eml": email(
        "Cuttle Wharf <yard@cuttlewharf.example>",
        "leocadia@towpath.example",
        "2025-08-04",
        "Your dry dock booking",
        "Dear Leocadia,\n\nSlow Marmalade goes into the dry dock on 22 September and will be floated out again on 26 September.\nPlease empty the water tank beforehand.\n\nThe yard office",
    ),
    "mail/graduation.eml": email(
        "Juniper Finch <juniper@campus.example>",
        "leocadia@towpath.example",
        "2025-07-01",
        "Graduation day!",
        "Hi Auntie Leo,\n\nThe ceremony starts at 11:15 in the Corn Hall. Afterwards I've booked us lunch at the Gilded Pear for 13:45.\nI tried Barnacles first but they were full.\n\nLove, Juniper",
    ),
    "presents.md": "# Present ideas\n\n- Juniper: fountain pen\n- Dad: bird feeder\n- Osric: chess clock\n- Maud: gardening gloves",
    "recipes/stovetop bread.txt": "Stovetop bread\n\n420 g flour\n290 ml warm water\nOne sachet of yeast and a pinch of salt\nCook in the iron pot with the lid on until it sounds hollow.",
    "Downloads/document (7).pdf": "Boat safety certificate for Slow Marmalade. Result: pass.",
    "Downloads/stoppages 2023.pdf": "Canal closures for the winter of 2023",
    "Downloads/stoppages 2024.pdf": "Canal closures for the winter of 2024",
    "Downloads/stoppages 2025.pdf": "Canal closures for the winter of 2025",
    **photos("Photos/kingfisher {}.jpg", range(1, 4)),
    **photos("Photos/{}.jpg", ["aqueduct", "frozen basin", "new stove"]),
}
JOBS = [
    ("fact", "How many hours can the engine go between oil changes?", Says(250, old=[750])),
    (
        "fact",
        "Dropped my gate fob in the canal, of course. What's the marina going to charge me for a new one?",
        Says(35, rivals=[215]),
    ),
    ("fact", "What did the surveyor reckon the boat is worth?", Says(48500, rivals=[1900])),
    ("fact", "date the boat goes into dry dock?", Says(Day(9, 22), old=[Day(9, 26)])),
    (
        "fact",
        "Could you remind me where we're having lunch after Juniper's graduation?",
        Says("Gilded Pear", old=["Barnacles", "Corn Hall"]),
    ),
    (
        "fact",
        "My pay looks short this month. What's the number for payroll at the agency?",
        Says("07700 900542", rivals=["07700 900318", "07700 900767"]),
    ),
    ("table", "How many locks have I been through altogether, going by my log?", Says(CRUISES.total("locks"))),
    ("table", "Which canal have I done the most miles on?", CRUISES.top("canal", "miles")),
    (
        "table",
        "I feel like I'm forever buying coal. How much have I actually spent on it?",
        Says(COSTS.where("Item", "coal").total("Cost")),
    ),
    ("table", "hours I worked in May", Says(SHIFTS.month("Date", 5).total("Hours"))),
    ("table", "Can you count how many shifts I've done at Rugden?", Says(len(SHIFTS.where("Branch", "Rugden")))),
    (
        "edit",
        "Please add check the bilge pump to the things I have to do before winter",
        Adds("boat/before winter.txt", "check the bilge pump", ("bilge pump",)),
    ),
    (
        "edit",
        "Osric already owns a chess clock, it turns out. Change my present idea for him to a cheese board.",
        Sets("presents.md", "Osric", "chess clock", "cheese board|cheeseboard"),
    ),
    (
        "edit",
        "I've got a bigger inverter now, so delete the line about hairdryers from the sheet for guests",
        Removes("boat/for guests.docx", "hairdryers"),
    ),
    (
        "edit",
        "The bread comes out too dry. Make it 310 ml of water in the recipe",
        Sets("recipes/stovetop bread.txt", "warm water", "290", 310),
    ),
    (
        "tidy",
        "Delete the stoppages lists for 2023 and 2024, I only need this year's",
        Deletes("Downloads/stoppages 2023.pdf|Downloads/stoppages 2024.pdf"),
    ),
    (
        "tidy",
        "That document (7) in Downloads is my safety certificate. Can you rename it boat safety.pdf?",
        Moves("Downloads/document (7).pdf", "Downloads/boat safety.pdf"),
    ),
    (
        "tidy",
        "I'd like the kingfisher shots in their own folder inside Photos, called Birds",
        Moves("Photos/kingfisher*", "Photos/Birds/"),
    ),
    (
        "make",
        "Jot this down in a new note called chandlery.txt: two fenders, a mooring pin and some brass polish",
        Creates("chandlery.txt", ("fender", "mooring pin", "brass polish")),
    ),
    (
        "two-step",
        "Make a copy of the survey in a new folder called Selling, and take sweep the flue off my before winter list as that's done",
        Copies("boat/survey.pdf", "*Selling/"),
        Removes("boat/before winter.txt", "flue"),
    ),
    ("follow-up", ("What time does Juniper's ceremony start?", "and lunch?"), Says(Clock(13, 45), old=[Clock(11, 15)])),
    ("no-file", "How many inches are there in 57 feet?", Says(684)),
    ("no-file", "Crossword's got me stuck. What's the capital of Slovenia?", Says("Ljubljana", old=["Bratislava"])),
    ("absent", "Have I got the engine's serial number written down anywhere? What is it?", NotThere()),
]
