"""A freelance voice artist's work."""
# ruff: noqa: E501

from benchmarks.jobs.builders import days, email, photos, small_print, table
from benchmarks.jobs.changes import Adds, Copies, Creates, Deletes, Moves, Removes, Sets
from benchmarks.jobs.values import Day

LANGUAGE = "en"
NAME = "Voice work"
SESSIONS = table(
    "booth sessions",
    64,
    {"Date": days("2025-01-13", 2.3), "Type": ["audiobook", "advert", "e-learning", "audition"], "Minutes": (15, 190)},
)
FILES = {
    "to do.md": "# To do\n\n- [ ] chase Larkspur for the signed contract\n- [ ] back up the May sessions\n- [ ] renew directory listing\n- [ ] book a hearing test",
    "business/rate card.docx": "# Noor Castellan, voice artist\nAudiobooks: £160 per finished hour\nRadio adverts: £275 per script\nPhone menus: £90 per set\nE-learning: £210 per module\nOne round of corrections is included.",
    "business/invoices.xlsx": "# Invoices\nInvoice,Client,Amount,Status\nNC41,Larkspur Audio,1280,paid\nNC42,Tidewater Bank,275,paid\nNC43,Fennick Learning,630,waiting\nNC44,Museum of Glass,340,waiting\nNC45,Orbit Games,520,waiting",
    "business/subscriptions.csv": "service,per month\nVoice directory,18.00\nCloud backup,6.50\nRemote studio link,29.00\nStock music,11.99\nWebsite hosting,8.25",
    "business/bio.txt": "Noor Castellan is a freelance voice artist based in Leeds.\nShe has narrated 23 audiobooks.\nShe records in her own booth and can be directed remotely.",
    "business/session log.csv": SESSIONS.csv(),
    "auditions/auditions.csv": "project,agency,result\nYoghurt advert,Brightside,no\nDragon quest trailer,Hollis Voices,pending\nRailway announcements,Brightside,pending\nSleep stories,Kestrel Casting,booked",
    "auditions/warm-up.txt": "lip trills\nhumming scales\njaw massage\ntongue twisters",
    "The Salt Orchard/pronunciations.md": "# How to say them\n\n- Aurelie: oh-ray-LEE\n- Kerrick: KEH-rik\n- Mousehole: MOW-zul\n- Ysolde: ih-ZOL-duh",
    "The Salt Orchard/pickups.txt": "chapter 2 - stomach rumble\nchapter 5 - said Kerrick wrong\nchapter 8 - aeroplane overhead\nchapter 11 - skipped a sentence",
    "The Salt Orchard/script draft.pdf": "The Salt Orchard\nUncorrected draft. Do not record from this.",
    "The Salt Orchard/script final.pdf": "The Salt Orchard\nApproved for recording\fChapter 1\nThe tide had been in the trees again.",
    "The Salt Orchard/delivery.eml": email(
        "Petra <petra@larkspur.example>",
        "noor@voice.example",
        "2025-05-28",
        "Delivery",
        "Hi Noor,\n\nThe finished chapters are due on 18 July. Please upload them as mono files.\n\nPetra",
    ),
    "booth/settings.md": "# Booth\n\nPreamp gain: 42 dB\nDistance from the mic: 20 cm\nSwitch the fridge off before a take.",
    "contracts/Tidewater Bank.pdf": f"Voice usage agreement: Tidewater Bank\f{small_print('tidewater')}",
    "contracts/release form.docx": "# Release form\nClient:\nRecording:\nWhere it may be used:\nSigned:",
    "downloads/Orbit Games NDA.pdf": f"Confidentiality agreement: Orbit Games\f{small_print('orbit', 6)}",
    "downloads/mic manual.pdf": "Condenser microphone: owner's manual",
    "downloads/mic manual (1).pdf": "Condenser microphone: owner's manual",
    **{f"downloads/receipt {thing}.pdf": f"Receipt for {thing}" for thing in ("headphones", "foam panels")},
    **photos("headshots/{}.jpg", ["DSC_2207", "smiling", "at the mic"]),
}
JOBS = [
    (
        "edit",
        "Another one for the pronunciations: Trevanion is treh-VAN-yun",
        Adds("The Salt Orchard/pronunciations.md", "- Trevanion: treh-VAN-yun", ("Trevanion", "treh-VAN-yun")),
    ),
    (
        "edit",
        "I auditioned for a Planetarium show through Kestrel Casting today. Log it with the others, result pending.",
        Adds(
            "auditions/auditions.csv", "Planetarium show,Kestrel Casting,pending", ("Planetarium", "Kestrel", "pending")
        ),
    ),
    (
        "edit",
        "ordering a new pop filter should be on my to do list",
        Adds("to do.md", "- [ ] order a new pop filter", ("pop filter",)),
    ),
    (
        "edit",
        "Fennick Learning's money landed! Mark their invoice as paid.",
        Sets("business/invoices.xlsx", "Fennick", "waiting", "paid"),
    ),
    (
        "edit",
        "I've been undercharging for far too long. Make audiobooks £185 on the rate card.",
        Sets("business/rate card.docx", "Audiobooks", "160", 185),
    ),
    (
        "edit",
        "my bio says Leeds but I live in Sheffield these days",
        Sets("business/bio.txt", "based in", "Leeds", "Sheffield"),
    ),
    ("edit", "Booth settings: gain is now 38 dB. Update please.", Sets("booth/settings.md", "Preamp", "42", 38)),
    (
        "edit",
        "Re-recorded the bit with the aeroplane, so that line can be deleted from the pickups",
        Removes("The Salt Orchard/pickups.txt", "aeroplane"),
    ),
    (
        "edit",
        "I cancelled stock music. Would you drop it from my subscriptions?",
        Removes("business/subscriptions.csv", "Stock music"),
    ),
    (
        "tidy",
        "The Orbit NDA is still sitting in downloads when it belongs with my contracts",
        Moves("downloads/Orbit*", "contracts/"),
    ),
    (
        "tidy",
        "Make a folder called expenses inside business and move both downloaded receipts there.",
        Moves("downloads/receipt*", "business/expenses/"),
    ),
    (
        "tidy",
        "rename the DSC_2207 headshot to Noor Castellan.jpg so agents know who it is",
        Moves("headshots/DSC_2207.jpg", "headshots/Noor Castellan.jpg"),
    ),
    (
        "tidy",
        "Duplicate the release form as Museum release.docx, same folder. I'll fill it in myself.",
        Copies("contracts/release form.docx", "contracts/Museum release.docx"),
    ),
    (
        "tidy",
        "I'm terrified of reading from the wrong Salt Orchard script. Delete the draft one.",
        Deletes("The Salt Orchard/script draft.pdf"),
    ),
    (
        "tidy",
        "downloaded the mic manual twice, get rid of the one with (1) in its name",
        Deletes("downloads/mic manual (1).pdf"),
    ),
    (
        "make",
        "Can you start accents.txt for me? So far: Geordie, Cornish, Glaswegian.",
        Creates("accents.txt", ("Geordie", "Cornish", "Glaswegian")),
    ),
    (
        "make",
        "I need a note named voices.md in The Salt Orchard folder, saying that Kerrick is gravelly and Ysolde is breathy",
        Creates("The Salt Orchard/voices.md", ("Kerrick", "gravelly", "Ysolde", "breathy")),
    ),
    (
        "two-step",
        "Check when Petra wants the finished chapters and write the date in a new file called deadline.txt",
        Creates("deadline.txt", (Day(7, 18),)),
    ),
    (
        "follow-up",
        ("What's in my warm-up?", "Add straw breathing to that"),
        Adds("auditions/warm-up.txt", "straw breathing", ("straw",)),
    ),
]
