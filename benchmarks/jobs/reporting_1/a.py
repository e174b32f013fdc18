"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import NotThere, Says
from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Clock, Day

LANGUAGE = "en"
NAME = "My Documents"
PRESSURE = table(
    "pressure", 120, {"Date": days("2025-02-01", 1), "Systolic": (112, 158), "Diastolic": (68, 96), "Pulse": (58, 84)}
)
CARD = table(
    "card",
    190,
    {
        "Date": days("2025-01-03", 0.95),
        "Merchant": ["Costco", "Shell", "Walgreens", "Petco", "Home Depot", "Safeway"],
        "Amount": (7.0, 185.0),
    },
)
TRIPS = table(
    "trips",
    38,
    {
        "Arrived": days("2024-03-08", 6),
        "State": ["Utah", "Oregon", "Nevada", "Idaho"],
        "Nights": (1, 6),
        "Miles": (60, 420),
        "Site fee": (22.0, 190.0),
    },
)
FILES = {
    "Health/medications.txt": "Lisinopril 10 mg, every morning\nAtorvastatin 40 mg, at bedtime\nVitamin D 1000 IU, with lunch\nOmeprazole 20 mg, before breakfast",
    "Health/blood pressure.csv": PRESSURE.csv(),
    "Health/knee surgery instructions.pdf": "Lakeside Orthopedics\nYour procedure is on October 16. Report to admissions at 6:45 am.\nDo not eat after midnight. Bring your insurance card."
    f"\fAfter the operation\nKeep the dressing dry for 10 days.\nDo not drive for 6 weeks.\nPhysical therapy begins in the first week.\fConsent and privacy\n{small_print('consent')}",
    "Camper/owner notes.md": "# Camper\n\nFront tires take 55 psi and the rear ones 72 psi.\nThe fresh water tank holds 31 gallons.\nSpare fuses are taped inside the glove box.\nThe awning crank lives under the dinette seat.",
    "Camper/trips 2024.xlsx": TRIPS.sheet("Trips"),
    "Camper/before we leave.txt": "Turn off propane\nLower the antenna\nLatch the fridge\nPull up the steps\nPack the old TV\nCheck the hitch",
    "Camper/warranty.pdf": f"Trailmaster Limited Warranty\nUnit serial: TM-77310-K\f{small_print('warranty')}\fCoverage periods\nRoof: 12 years\nAppliances: 2 years\nFrame: 7 years\n{small_print('periods', 4)}",
    "Finance/visa statement.csv": CARD.csv(),
    "Finance/subscriptions.csv": "name,monthly\nNewspaper,19.00\nStreaming,15.49\nRoadside club,8.25\nAudiobooks,14.95",
    "birthdays.txt": "Harold - January 22\nLittle Maya - March 9\nDenise - July 30\nOwen - November 4",
    "Letters/HOA notice.docx": "# Juniper Court Homeowners\nDear residents,\nQuarterly dues will go from $210 to $245 in the new year.\nThe pool closes for resurfacing on September 8.\nGuests may park in the north lot only.",
    "Letters/Denise visit.eml": email(
        "Denise <denise@family.example>",
        "gloria@family.example",
        "2025-06-03",
        "Flights booked!",
        "Hi Mom,\n\nWe land on July 18 at 3:25 pm, flight UA 1186. We fly home on July 26.\nOwen is allergic to cashews now, so no trail mix please.\n\nLove, D",
    ),
    "Untitled document.docx": "# Toast for Harold\nFifty years ago I met a man who could not read a map.",
    "Finance/tax return 2023.pdf": "Individual tax return for 2023\nRefund: $812",
    "tax return 2024.pdf": "Individual tax return for 2024\nRefund: $1,064",
    **photos("Pictures/zion {}.jpg", range(1, 5)),
    **photos("Pictures/{}.jpg", ["maya recital", "blurry1", "blurry2", "new roses"]),
}
JOBS = [
    ("fact", "What pressure should the back tires on the camper be at?", Says(72, old=[55])),
    ("fact", "After my knee operation, how long until I'm allowed to drive?", Says(6)),
    ("fact", "Denise said Owen can't have something. What was it?", Says("cashew")),
    ("fact", "is the camper roof still under warranty, how many years do they give you", Says(12, rivals=[7])),
    ("fact", "Remind me what the new HOA dues are.", Says(245, old=[210])),
    ("table", "The doctor wants my average systolic reading. What is it?", Says(PRESSURE.mean("Systolic"))),
    (
        "table",
        "Add up everything that went to Petco on the Visa.",
        Says(CARD.where("Merchant", "Petco").total("Amount")),
    ),
    ("table", "How many miles did we put on the camper on our 2024 trips?", Says(TRIPS.total("Miles"))),
    ("table", "biggest single charge on my visa statement?", Says(max(CARD["Amount"]))),
    (
        "edit",
        "Dr. Lee doubled my lisinopril to 20 mg. Please correct my medication list.",
        Sets("Health/medications.txt", "Lisinopril", "10", 20),
    ),
    (
        "edit",
        "We have a new grandson! Add Theo, May 12, to the birthdays.",
        Adds("birthdays.txt", "Theo - May 12", ("Theo", Day(5, 12))),
    ),
    (
        "edit",
        "I canceled the audiobooks so that can come off my subscriptions",
        Removes("Finance/subscriptions.csv", "Audiobooks"),
    ),
    (
        "tidy",
        "Would you file the 2024 tax return with the other one in Finance?",
        Moves("tax return 2024.pdf", "Finance/"),
    ),
    ("tidy", "Throw out the two pictures named blurry.", Deletes("Pictures/blurry*")),
    (
        "tidy",
        "That Untitled document ought to be called Anniversary toast",
        Moves("Untitled document.docx", "Anniversary toast.docx"),
    ),
    (
        "make",
        "Jot down a note for the neighbor: feed Biscuit twice a day and water the ferns. Name it neighbor.txt",
        Creates("neighbor.txt", ("Biscuit", "ferns")),
    ),
    ("follow-up", ("What day does Denise get in?", "What time?"), Says(Clock(15, 25))),
    ("no-file", "How many ounces to a pound?", Says(16)),
    ("absent", "What is Harold's blood type?", NotThere()),
]
