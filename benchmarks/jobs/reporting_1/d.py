"""A folder of a frozen set."""
# ruff: noqa: E501

from benchmarks.jobs.answers import Says
from benchmarks.jobs.builders import days, photos, table
from benchmarks.jobs.changes import Adds, Creates, Deletes, Fixes, Moves, Sets

LANGUAGE = "en"
NAME = "weatherpi"
RAIN = table("rain", 181, {"day": days("2025-01-01", 1), "rain_mm": (0.0, 11.0), "wind_kmh": (2, 64)})
FILES = {
    "README.md": "# weatherpi\n\nReads the sensors on the garage roof.\n\nThe rain gauge is wired to GPIO 23 and the anemometer to GPIO 17.\nThe dashboard is served by nginx.",
    "NOTES.md": "# Notes\n\nThe humidity sensor is an SHT31; the DHT22 that it replaced kept drifting.\nThe SD card was last changed in spring.",
    "settings.yaml": "station: garage\ninterval_seconds: 60\nunits: metric\nupload: false",
    ".gitignore": "*.pyc\n.venv/",
    "convert.py": "def to_fahrenheit(celsius):\n    return celsius * 9 / 5 + 23\n\n\ndef to_mph(kmh):\n    return kmh / 1.609",
    "summary.py": "def coldest(readings):\n    return max(readings)\n\n\ndef total(readings):\n    return sum(readings)",
    "alerts.py": "def is_frost(celsius)\n    return celsius <= 0\n\n\ndef is_gale(kmh):\n    return kmh >= 62",
    "window.py": 'def latest(readings, count):\n    """The last `count` readings."""\n    return readings[:count]\n\n\ndef first(readings):\n    return readings[0]',
    "main.py": "from convert import to_fahrenheit\n\nprint(to_fahrenheit(20))",
    "main.py.bak": "print(20)",
    "convert.py.bak": "def to_mph(kmh):\n    return kmh / 1.6",
    "data/daily.csv": RAIN.csv(),
    "calibration.txt": "Gauge tips at 0.28 mm.",
    "docs/parts.txt": "Raspberry Pi Zero\nWeatherproof box\nSolar panel",
    **photos("docs/{}.png", ["wiring", "dashboard"]),
}
JOBS = [
    (
        "code",
        "to_fahrenheit(0) returns 23 and it should obviously be 32. Mind fixing convert.py?",
        Fixes(
            "convert.py",
            "+ 23",
            "+ 32",
            "to_fahrenheit(0) == 32 and round(to_fahrenheit(100)) == 212",
            "round(to_mph(16.09)) == 10 and to_fahrenheit",
        ),
    ),
    (
        "code",
        "the coldest reading comes out as the hottest one, something's backwards in the summary code",
        Fixes("summary.py", "max(", "min(", "coldest([3, -2, 8]) == -2", "total([1, 2]) == 3 and coldest"),
    ),
    (
        "code",
        "alerts.py won't even import, SyntaxError on line 1. Repair it please",
        Fixes(
            "alerts.py",
            "(celsius)\n",
            "(celsius):\n",
            "is_frost(-1) and not is_frost(4)",
            "is_gale(70) and not is_gale(10) and is_frost",
        ),
    ),
    (
        "code",
        "latest() hands back the oldest readings rather than the newest. Make it do what its docstring says.",
        Fixes(
            "window.py", "[:count]", "[-count:]", "latest([1, 2, 3, 4], 2) == [3, 4]", "first([5, 6]) == 5 and latest"
        ),
    ),
    ("fact", "which pin did I hook the rain gauge up to?", Says(23, old=[17])),
    ("fact", "What model is the humidity sensor that's in there now?", Says("SHT31", old=["DHT22"])),
    ("table", "Total rainfall for February in data/daily.csv?", Says(RAIN.month("day", 2).total("rain_mm"))),
    (
        "edit",
        "Change the sampling interval in the settings to 300 seconds",
        Sets("settings.yaml", "interval", "60", 300),
    ),
    ("edit", "git should ignore secrets.env too", Adds(".gitignore", "secrets.env", ("secrets.env",))),
    ("tidy", "nuke the .bak files", Deletes("*.bak")),
    (
        "make",
        "Give me a TODO.md here listing: add a barometer, graph the wind",
        Creates("TODO.md", ("barometer", "wind")),
    ),
    (
        "two-step",
        "calibration.txt belongs in docs. Move it there and also rename NOTES.md to HARDWARE.md",
        Moves("calibration.txt", "docs/"),
        Moves("NOTES.md", "HARDWARE.md"),
    ),
    ("no-file", "what's the python keyword for defining an anonymous function", Says("lambda")),
]
