"""``lathe doctor``: diagnostics of the installation and the machine."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from lathe.cli.support import echo_json, json_option, with_app
from lathe.core.escaping import printable

if TYPE_CHECKING:
    from lathe.app import App


@click.command("doctor")
@json_option
@with_app
async def command(app: App, as_json: bool) -> int:
    """Check the installation, and say what to do about each problem. Prints no secrets."""
    from lathe.app.doctor import examine, report

    findings = await examine(app)
    if as_json:
        echo_json([asdict(finding) for finding in findings])
    else:
        click.echo(printable(report(findings)))
    return int(any(finding.state == "problem" for finding in findings))
