"""The core tools: facts such as the current time, and a calculator."""

import platform
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

import lathe
from lathe import Context, ToolError
from lathe_tools._calculator import evaluate


def current_time(timezone: Annotated[str, "Such as Asia/Tokyo. Leave out for local time."] = "") -> dict[str, Any]:
    """Get the current date and time."""
    zone = _zone(timezone.strip())
    now = datetime.now(UTC)
    local = now.astimezone(zone)
    return {
        "local": f"{local:%Y-%m-%d %H:%M:%S}",
        "weekday": f"{local:%A}",
        "timezone": str(zone),
        "utc_offset": local.isoformat(timespec="seconds")[19:],
        "daylight_saving": bool(local.dst()),
        "utc": f"{now:%Y-%m-%d %H:%M:%S}",
    }


def app_version() -> str:
    """Get the version of this app, Lathe."""
    return lathe.__version__


def environment(context: Context) -> dict[str, str]:
    """Get the operating system, user name and working folder."""
    return {
        "os": platform.platform(terse=True),
        "processor": platform.machine(),
        "user": context.user,
        "workspace": str(context.workspace.root),
        "current_folder": str(context.workspace.current),
    }


def calculate(expression: Annotated[str, "Such as (2 + 3) * sqrt(16)"]) -> Any:
    """Work out a math expression exactly."""
    return evaluate(expression)


def _zone(name: str) -> ZoneInfo:
    if name.lower() in ("", "local"):
        from tzlocal import get_localzone

        return get_localzone()
    zones = sorted(available_timezones(), reverse=True)
    known = {zone.rpartition("/")[2].lower(): zone for zone in zones} | {zone.lower(): zone for zone in zones}
    wanted = name.lower().replace(" ", "_")
    # The database's "GMT+2" is two hours behind UTC, the opposite of what people mean by it.
    if wanted in known and not wanted.startswith(("gmt+", "gmt-")):
        return ZoneInfo(known[wanted])
    close = get_close_matches(wanted, [key for key in known if "gmt" not in key], n=1, cutoff=0.75)
    raise ToolError(f"Unknown timezone {name!r}. Use a name such as {known[close[0]] if close else 'Europe/Paris'}.")
