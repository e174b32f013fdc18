"""Skills: folders with a ``SKILL.md``, which the model loads when it needs one."""

import asyncio
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from lathe.core.context import Context
from lathe.core.errors import LatheError, ToolError
from lathe.core.results import Result
from lathe.core.tools import Definition, Plan, Tool
from lathe.documents.reader import read_document
from lathe.plugins.contents import Contents
from lathe.plugins.layout import skill_files
from lathe.plugins.source import Source
from lathe.system.threads import in_thread

GROUP = "skills"
LONGEST_DESCRIPTION = 1024
MOST_FILES = 50
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_PLAIN_FIELD = re.compile(r"""^(name|description):[ \t]+([^\s"'|>].*(?:\n[ \t]+\S.*)*)""", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Skill:
    """An agent skill: a named folder of instructions."""

    name: str
    description: str
    instructions: str
    folder: Path


class SkillPack(Source):
    """An installed plugin that holds only skills, and so needs no process."""

    start_seconds: float = 30

    def __init__(self, name: str, origin: str, folder: Path) -> None:
        super().__init__(name, "plugin", origin, str)
        self._folder = folder

    async def _serve(self) -> None:
        skills, problems = read_skills(skill_files(self._folder))
        if not skills:
            raise LatheError(" ".join(problems) or "Its files are missing. Update it, or remove it.")
        self._offer(Contents(notes=[f"It adds to the skill tool: {', '.join(skill.name for skill in skills)}."]))
        await asyncio.Event().wait()


def read_skills(files: Iterable[Path]) -> tuple[list[Skill], list[str]]:
    """The skills, and why any were left out."""
    skills: dict[str, Skill] = {}
    problems = []
    for path in files:
        try:
            skill = _read_skill(path)
        except LatheError as error:
            problems.append(f"The skill in {path.parent} was left out. {error}")
            continue
        if (first := skills.setdefault(skill.name, skill)) is not skill:
            problems.append(f"The skill in {path.parent} was left out. The one in {first.folder} has its name.")
    return list(skills.values()), problems


def skill_tool(skills: list[Skill]) -> Tool:
    by_name = {skill.name: skill for skill in skills}
    listing = "".join(f"\n- {skill.name}: {skill.description}" for skill in skills) or " None is installed."
    properties = {
        "name": {"type": "string", "enum": list(by_name)} if skills else {"type": "string"},
        "file": {"type": "string", "description": "A file that the instructions mention. Leave it out at first."},
    }
    definition = Definition(
        "skill",
        f"Load a skill's instructions before you do the task that it covers. Skills:{listing}",
        {"type": "object", "properties": properties, "required": ["name"], "additionalProperties": False},
    )

    async def plan(arguments: dict[str, Any], context: Context) -> Plan:
        skill = by_name.get(arguments["name"])
        if skill is None:
            raise ToolError("No skills are installed.")
        return Plan(lambda: in_thread(lambda: Result(_load(skill, arguments.get("file")))))

    return Tool(definition, plan, GROUP)


def _read_skill(path: Path) -> Skill:
    import yaml

    text = read_document(path)
    front = _FRONT_MATTER.match(text)
    if front is None:
        raise LatheError("SKILL.md must start with its name and description between two --- lines.")
    # People write "description: Use when: …", which other apps accept and YAML does not.
    quoted = _PLAIN_FIELD.sub(lambda it: f"{it[1]}: |\n  {' '.join(it[2].split())}", front[1].replace("\xa0", " "))
    try:
        fields = yaml.load(quoted, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise LatheError(f"The top of SKILL.md is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(fields, dict) or not str(fields.get("description", "")).strip():
        raise LatheError("SKILL.md has no description.")
    name, description = (" ".join(str(it).split()) for it in (fields.get("name", ""), fields["description"]))
    folder = path.parent.resolve()
    return Skill(name or path.parent.name, description[:LONGEST_DESCRIPTION], text[front.end() :].strip(), folder)


def _load(skill: Skill, file: str | None) -> str:
    if file and file != "SKILL.md":
        path = (skill.folder / file).resolve()
        if not path.is_relative_to(skill.folder):
            raise ToolError(f"{file} is not one of this skill's files.")
        return read_document(path)
    inside = (path.relative_to(skill.folder).as_posix() for path in skill.folder.rglob("*") if path.is_file())
    shown = sorted(islice((it for it in inside if it != "SKILL.md" and "/." not in f"/{it}"), MOST_FILES))
    return skill.instructions + (f"\n\nThis skill's files: {', '.join(shown)}" if shown else "")
