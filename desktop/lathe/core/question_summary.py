"""An approval question in plain words: its heading, and the real files, hosts and commands that it covers."""

import shlex
from dataclasses import replace
from pathlib import Path

from lathe.core.approval import Question, facts, one_line
from lathe.core.call_summary import CHANGING, CallSummary, files_acted_on, name_files, summarize
from lathe.core.effects import Read, Run, Write
from lathe.core.rules import Rule


def asks_to_share(question: Question) -> bool:
    """Whether it is for consent: that what Lathe itself reads in a folder may go to a provider."""
    own = (question.call.name, question.tool.source) == ("look_in_folder", "built in")
    return own and "once" not in question.choices


def heading(question: Question) -> CallSummary:
    call = question.call
    if asks_to_share(question):
        rest = f"what is in {name_files([Path(call.arguments['folder'])])} with this provider"
        return CallSummary("web", f"Share {rest}", f"Shared {rest}")
    return summarize(call.name, call.arguments, question.effects, built_in=question.tool.source == "built in")


def plain_facts(question: Question, workspace: Path | None = None) -> list[tuple[str, str]]:
    """Labels, each with one value to a line. Every effect is among them; a path in ``workspace`` is relative."""

    def short(path: Path) -> str:
        inside = workspace and path != workspace and path.is_relative_to(workspace)
        return str(path.relative_to(workspace) if workspace and inside else path)

    if asks_to_share(question):
        return [("Folder", one_line(question.call.arguments["folder"]))]
    kind = heading(question).kind
    files = files_acted_on(kind, question.effects)
    lines: dict[str, list[str]] = {kind.capitalize(): list(map(short, files))} if files else {}
    listed = set(files)
    written = {effect.path for effect in question.effects if isinstance(effect, Write)}
    for effect in question.effects:
        if not isinstance(effect, Read | Write):
            for label, value in facts(effect):
                shown = shlex.join(effect.command) if isinstance(effect, Run) and label == "Run" else value
                lines.setdefault(label, []).append(shown)
        elif effect.path not in listed:
            listed.add(effect.path)
            label = "Read" if effect.path not in written else "To" if files and kind != "delete" else "Write"
            lines.setdefault(label, []).append(short(effect.path))
    if kind == "delete" and any(path.is_dir() and not path.is_symlink() for path in files):
        lines["With"] = ["everything inside"]
    elif kind in (*CHANGING, "read") and _says_all(heading(question).request, lines):
        return []
    if len(lines.get("To", ())) > 1 and {it.name for it in written} == {it.name for it in files}:
        lines["To"] = list(dict.fromkeys(short(path.parent) for path in sorted(written - set(files))))
    return [(label, "\n".join(map(one_line, values))) for label, values in lines.items()]


def _says_all(request: str, lines: dict[str, list[str]]) -> bool:
    """Whether the heading ends with the whole of the one path, or of both ends of a move."""
    paths = [path for values in lines.values() for path in values]
    return all(Path(it).name == it for it in paths) and request.endswith(" " + " to ".join(paths))


def rule_in_words(rule: Rule) -> str:
    """A rule for a whole folder is told without its wildcard."""
    if rule.path and rule.path.endswith("/**") and rule.effect in ("read", "write"):
        told = str(replace(rule, path=f"anything in {rule.path[:-3]}"))
        return told.replace(" writing ", " changing or deleting ", 1) if rule.effect == "write" else told
    return str(rule)


def needs_arguments(question: Question) -> bool:
    """Whether the heading, the facts and the preview leave out something that the call will send or write."""
    told = heading(question).kind in ("read", "list", "folder", "move", "copy", "delete")
    told = told or asks_to_share(question)
    return question.shows_arguments and bool(question.call.arguments) and not told
